package dev.sluice.gateway.cluster.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.contract.pod.Address;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.net.ConnectException;
import java.util.Arrays;
import reactor.core.publisher.Mono;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.netty.tcp.SslProvider;
import reactor.netty.tcp.TcpClient;

/** Sends HTTP, TCP and gRPC probes as a kubelet does: each on a new connection, with no redirect followed. */
public final class Prober {
    /** An uncompressed gRPC message of two bytes: {@code HealthCheckResponse{status: SERVING}}. */
    private static final byte[] SERVING = {0, 0, 0, 0, 2, 0x08, 1};

    /** Ends with an outcome within the probe's timeout, and never with an error. */
    public Mono<Outcome> probe(String ip, Probe probe) {
        return Mono.defer(() -> send(ip, probe.check()))
                .timeout(probe.timeout())
                .map(passed -> passed ? Outcome.PASSED : Outcome.FAILED)
                .defaultIfEmpty(Outcome.FAILED)
                .onErrorResume(error -> Mono.just(error instanceof ConnectException ? Outcome.CLOSED : Outcome.FAILED));
    }

    private static Mono<Boolean> send(String ip, Probe.Check check) {
        if (check instanceof Probe.Http http) {
            return http(ip, http);
        }
        if (check instanceof Probe.Grpc grpc) {
            return grpc(ip, grpc);
        }
        if (check instanceof Probe.Tcp tcp) {
            return tcp(ip, tcp);
        }
        return Mono.just(false);
    }

    private static Mono<Boolean> tcp(String ip, Probe.Tcp check) {
        return TcpClient.newConnection()
                .resolver(DefaultAddressResolverGroup.INSTANCE)
                .host(ip)
                .port(check.port())
                .connect()
                .map(connection -> {
                    connection.dispose();
                    return true;
                });
    }

    private static Mono<Boolean> http(String ip, Probe.Http check) {
        // Apps and meshes tell probes from traffic by this prefix of the user agent.
        HttpClient client = client().headers(headers -> {
            headers.set("User-Agent", "kube-probe/sluice");
            check.headers().forEach(header -> headers.remove(header.name()));
            check.headers().forEach(header -> headers.add(header.name(), header.value()));
        });
        return (check.tls() ? client.secure(Tls.UNVERIFIED) : client)
                .get()
                .uri((check.tls() ? "https://" : "http://") + new Address(ip, check.port()) + check.path())
                .response((response, body) -> Mono.just(response.status().code()))
                .next()
                .map(status -> status >= 200 && status < 400);
    }

    private static Mono<Boolean> grpc(String ip, Probe.Grpc check) {
        return client().protocol(HttpProtocol.H2C)
                .headers(headers ->
                        headers.set("content-type", "application/grpc").set("te", "trailers"))
                .post()
                .uri("http://" + new Address(ip, check.port()) + "/grpc.health.v1.Health/Check")
                .send(Mono.fromSupplier(() -> healthCheckRequest(check.service())))
                .response((response, body) -> body.asByteArray())
                .scan(Unpooled.buffer(), ByteBuf::writeBytes)
                .filter(received -> received.readableBytes() >= SERVING.length)
                .next()
                .map(received -> Arrays.equals(received.array(), 0, SERVING.length, SERVING, 0, SERVING.length));
    }

    /** A gRPC frame around a protobuf message whose field 1 is the service's name. */
    private static ByteBuf healthCheckRequest(String service) {
        byte[] name = service.getBytes(UTF_8);
        ByteBuf frame = Unpooled.buffer().writeByte(0).writeInt(0).writeByte(0x0a);
        int length = name.length;
        for (; length > 0x7f; length >>>= 7) {
            frame.writeByte((length & 0x7f) | 0x80);
        }
        frame.writeByte(length).writeBytes(name);
        return frame.setInt(1, frame.readableBytes() - 5);
    }

    private static HttpClient client() {
        return HttpClient.newConnection()
                .resolver(DefaultAddressResolverGroup.INSTANCE)
                .disableRetry(true);
    }

    /** Made at first use. A kubelet checks no certificate either: none is issued for a pod's address. */
    private static final class Tls {
        static final SslProvider UNVERIFIED = SslProvider.builder()
                .sslContext((SslProvider.GenericSslContextSpec<?>) Http11SslContextSpec.forClient()
                        .configure(builder -> builder.trustManager(InsecureTrustManagerFactory.INSTANCE)
                                .endpointIdentificationAlgorithm(null)))
                .build();
    }
}
