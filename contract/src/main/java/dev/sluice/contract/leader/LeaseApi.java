package dev.sluice.contract.leader;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Mono;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.http.client.HttpClient;
import reactor.netty.tcp.SslProvider;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One Lease at the API server. A whole Kubernetes client would cost each controller a second and tens of megabytes. */
final class LeaseApi {
    private static final Duration CALL_LIMIT = Duration.ofSeconds(4);
    private static final String ADDRESS = "sluice.dev/address";
    private static final String EPOCH = "sluice.dev/epoch";
    private static final DateTimeFormatter MICRO_TIME =
            new DateTimeFormatterBuilder().appendInstant(6).toFormatter();

    private final WebClient client;
    private final Path token;
    private final String name;

    LeaseApi(URI apiServer, Path serviceAccount, String namespace, String name) {
        HttpClient http = HttpClient.create();
        if (apiServer.getScheme().equals("https")) {
            SslProvider.GenericSslContextSpec<?> trust = Http11SslContextSpec.forClient()
                    .configure(tls ->
                            tls.trustManager(serviceAccount.resolve("ca.crt").toFile()));
            http = http.secure(tls -> tls.sslContext(trust));
        }
        this.client = WebClient.builder()
                .baseUrl(apiServer + "/apis/coordination.k8s.io/v1/namespaces/" + namespace + "/leases")
                .clientConnector(new ReactorClientHttpConnector(http))
                .build();
        this.token = serviceAccount.resolve("token");
        this.name = name;
    }

    @Nullable
    Lease read() {
        return call(client.get().uri("/{name}", name));
    }

    /** Replaces {@code seen}, or creates the lease. Null if someone else has changed it first. */
    @Nullable
    Lease write(@Nullable Lease seen, Lease.@Nullable Holder holder, long epoch) {
        ObjectNode lease = JsonMapper.shared().createObjectNode();
        ObjectNode metadata = lease.putObject("metadata").put("name", name);
        ObjectNode notes = metadata.putObject("annotations").put(EPOCH, Long.toString(epoch));
        ObjectNode spec = lease.putObject("spec")
                .put("leaseDurationSeconds", Candidacy.LEASE.toSeconds())
                .put("renewTime", MICRO_TIME.format(Instant.now()));
        if (holder != null) {
            notes.put(ADDRESS, holder.address().toString());
            spec.put("holderIdentity", holder.id());
        }
        if (seen != null) {
            metadata.put("resourceVersion", seen.version());
        }
        var request =
                seen == null ? client.post() : client.method(HttpMethod.PUT).uri("/{name}", name);
        return call(request.contentType(MediaType.APPLICATION_JSON).bodyValue(lease));
    }

    private @Nullable Lease call(WebClient.RequestHeadersSpec<?> request) {
        return request.headers(headers -> headers.setBearerAuth(token()))
                .retrieve()
                .bodyToMono(JsonNode.class)
                .map(LeaseApi::parse)
                .onErrorResume(WebClientResponseException.NotFound.class, absent -> Mono.empty())
                .onErrorResume(WebClientResponseException.Conflict.class, changed -> Mono.empty())
                .block(CALL_LIMIT);
    }

    private static Lease parse(JsonNode lease) {
        JsonNode notes = lease.at("/metadata/annotations");
        String id = lease.at("/spec/holderIdentity").asString("");
        return new Lease(
                lease.at("/metadata/resourceVersion").asString(),
                id.isEmpty() || !notes.has(ADDRESS)
                        ? null
                        : new Lease.Holder(id, URI.create(notes.get(ADDRESS).asString())),
                notes.path(EPOCH).asLong(0));
    }

    /** Read each time, since the kubelet replaces it. */
    private String token() {
        try {
            return Files.readString(token).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
