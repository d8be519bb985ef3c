package dev.sluice.activator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.activator.rig.Node;
import dev.sluice.activator.rig.RawApp;
import dev.sluice.activator.rig.Revision;
import dev.sluice.activator.rig.Rig;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.plan.RequestRules;
import dev.sluice.contract.route.Backend;
import io.grpc.CallOptions;
import io.grpc.ConnectivityState;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GrpcTest extends Rig {
    static final Metadata.Key<String> DETAIL = Metadata.Key.of("detail", Metadata.ASCII_STRING_MARSHALLER);
    static final MethodDescriptor<String, String> CHAT = MethodDescriptor.newBuilder(new Text(), new Text())
            .setFullMethodName("test.Echo/Chat")
            .setType(MethodDescriptor.MethodType.BIDI_STREAMING)
            .build();

    final Revision echo = Revision.named("echo-1").speaking(RequestRules.Protocol.H2C);

    @Test
    void streamsOfOneConnectionAreHeldThenBalancedAndCountedOneByOne() throws Exception {
        var node = activator();
        route(echo.hardLimit(10, null).alone());
        var channel = channel(node, "echo");
        var calls = Stream.generate(() -> new Call(channel)).limit(100).toList();
        calls.forEach(call -> call.requests.onNext("hello"));
        await().until(() -> node.load("echo-1").waiting() == 100);

        var a = pod(server(100));
        var b = pod(server(3));
        route(echo.on(a, b).hardLimit(10, owner(1, node)).alone());
        await().until(() ->
                calls.stream().filter(call -> !call.replies.isEmpty()).count() == 20);
        assertThat(node.load("echo-1").inFlight()).isEqualTo(Map.of(a.pod(), 10, b.pod(), 10));

        calls.forEach(call -> call.requests.onNext("again"));
        calls.forEach(call -> call.requests.onCompleted());
        for (Call call : calls) {
            assertThat(call.ended.join()).isNull();
            assertThat(call.replies).containsExactly("hello", "again");
        }
    }

    @Test
    void aLongLivedConnectionFollowsTheSplitAndReachesEveryNewPod() throws Exception {
        var node = activator();
        var old = pod(server(100));
        var a = pod(server(100));
        var b = pod(server(100));
        var next = Revision.named("echo-2").speaking(RequestRules.Protocol.H2C).on(a, b);
        route(echo.on(old).alone());
        var channel = channel(node, "echo");
        var begunBefore = new Call(channel).say("hello");
        await().until(() -> !begunBefore.replies.isEmpty());

        route(next.sharing(100, echo));
        var calls =
                Stream.generate(() -> new Call(channel).say("hello")).limit(10).toList();
        await().untilAsserted(
                        () -> assertThat(node.load("echo-2").inFlight()).isEqualTo(Map.of(a.pod(), 5, b.pod(), 5)));

        assertThat(node.load("echo-1").inFlight()).isEqualTo(Map.of(old.pod(), 1));
        for (Call call : Stream.concat(Stream.of(begunBefore), calls.stream()).toList()) {
            call.requests.onCompleted();
            assertThat(call.ended.join()).isNull();
        }
    }

    @Test
    void theAppsStatusAndTrailersPassAndOnlyServerFailuresCount() throws Exception {
        var node = activator();
        route(echo.on(pod(server(100))).alone());
        var channel = channel(node, "echo");

        Throwable trailersOnly = new Call(channel).say("NOT_FOUND").ended.join();
        Throwable afterAMessage =
                new Call(channel).say("hello").say("INTERNAL").ended.join();

        assertThat(Status.fromThrowable(trailersOnly).getCode()).isEqualTo(Status.Code.NOT_FOUND);
        assertThat(Status.fromThrowable(afterAMessage).getCode()).isEqualTo(Status.Code.INTERNAL);
        assertThat(List.of(trailersOnly, afterAMessage))
                .allMatch(error ->
                        "kept".equals(Status.trailersFromThrowable(error).get(DETAIL)));
        await().until(() -> node.total(RevisionLoad::completed) == 2);
        assertThat(node.total(RevisionLoad::failed)).isEqualTo(1);
    }

    @Test
    void sluicesOwnAnswersAreGrpcStatuses() throws Exception {
        var node = activator();
        route(echo.timeoutsMillis(200, 0, 0).alone());

        assertThat(new Call(channel(node, "other")).say("hello").status()).contains("UNIMPLEMENTED", "unknown-host");
        assertThat(new Call(channel(node, "echo")).say("hello").status())
                .contains("DEADLINE_EXCEEDED", "request-timeout");
    }

    @Test
    void aStreamWhosePodDiesEndsAsUnavailable() throws Exception {
        var node = activator();
        var network = rawApp(RawApp.relayTo(server(100).getPort()));
        route(echo.on(network.pod()).alone());
        var call = new Call(channel(node, "echo")).say("hello");
        call.replies.take();

        network.close();

        assertThat(call.status()).contains("UNAVAILABLE", "pod-failed");
    }

    @Test
    void aStreamOutlivesTheGoAwayOfItsPodAndOfTheActivator() throws Exception {
        var node = activator("stop-timeout=60s");
        var leaving = server(100);
        route(echo.on(pod(leaving)).alone());
        var channel = channel(node, "echo");
        var call = new Call(channel).say("hello");
        call.replies.take();
        route(echo.on(pod(leaving), pod(server(100))).alone());

        leaving.shutdown();
        for (int i = 0; i < 10; i++) {
            assertThat(new Call(channel).say("NOT_FOUND").status()).contains("NOT_FOUND");
        }
        var stopped = node.stop();
        await().until(() -> channel.getState(false) != ConnectivityState.READY);

        assertThat(call.say("still here").replies.take()).isEqualTo("still here");
        call.requests.onCompleted();
        assertThat(call.ended.join()).isNull();
        stopped.join();
    }

    @Test
    void aCallThatTheAppDeclinesIsSentAgain() throws Exception {
        var node = activator();
        var real = server(100);
        var declined = new AtomicBoolean();
        var app = rawApp(connection -> {
            if (!declined.getAndSet(true)) {
                byte[] settings = {0, 0, 0, 4, 0, 0, 0, 0, 0};
                byte[] goAwayBeforeAnyStream = {0, 0, 8, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
                connection.send(settings).readUntil("hello");
                connection.send(goAwayBeforeAnyStream).readToClose();
            } else {
                RawApp.relayTo(real.getPort()).run(connection);
            }
        });
        route(echo.on(app.pod()).alone());

        assertThat(new Call(channel(node, "echo")).say("hello").replies.take()).isEqualTo("hello");
        assertThat(node.meters
                        .get("sluice.activator.retries")
                        .tag("after", "declined")
                        .counter()
                        .count())
                .isEqualTo(1);
    }

    private static Backend.Endpoint pod(Server server) {
        return Revision.pod(server.getPort());
    }

    private ManagedChannel channel(Node node, String host) {
        ManagedChannel channel = Grpc.newChannelBuilderForAddress(
                        "127.0.0.1", node.port(), InsecureChannelCredentials.create())
                .overrideAuthority(host)
                .disableRetry()
                .build();
        closeLater(channel::shutdownNow);
        return channel;
    }

    /** Echoes each message, but fails the call with one that is a status's name. */
    private Server server(int streamsPerConnection) throws IOException {
        ServerCalls.BidiStreamingMethod<String, String> chat = replies -> new StreamObserver<>() {
            @Override
            public void onNext(String message) {
                if (message.matches("[A-Z_]+")) {
                    var trailers = new Metadata();
                    trailers.put(DETAIL, "kept");
                    replies.onError(Status.Code.valueOf(message).toStatus().asException(trailers));
                } else {
                    replies.onNext(message);
                }
            }

            @Override
            public void onError(Throwable cancelled) {}

            @Override
            public void onCompleted() {
                replies.onCompleted();
            }
        };
        Server server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .maxConcurrentCallsPerConnection(streamsPerConnection)
                .addService(ServerServiceDefinition.builder("test.Echo")
                        .addMethod(CHAT, ServerCalls.asyncBidiStreamingCall(chat))
                        .build())
                .build()
                .start();
        closeLater(server::shutdownNow);
        return server;
    }

    static final class Call implements StreamObserver<String> {
        final BlockingQueue<String> replies = new LinkedBlockingQueue<>();
        final CompletableFuture<Throwable> ended = new CompletableFuture<>();
        final StreamObserver<String> requests;

        Call(ManagedChannel channel) {
            requests = ClientCalls.asyncBidiStreamingCall(channel.newCall(CHAT, CallOptions.DEFAULT), this);
        }

        Call say(String message) {
            requests.onNext(message);
            return this;
        }

        String status() {
            return ended.join().getMessage();
        }

        @Override
        public void onNext(String reply) {
            replies.add(reply);
        }

        @Override
        public void onError(Throwable error) {
            ended.complete(error);
        }

        @Override
        public void onCompleted() {
            ended.complete(null);
        }
    }

    static final class Text implements MethodDescriptor.Marshaller<String> {
        @Override
        public InputStream stream(String text) {
            return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream bytes) {
            try {
                return new String(bytes.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
