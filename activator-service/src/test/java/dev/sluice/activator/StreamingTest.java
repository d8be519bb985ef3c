package dev.sluice.activator;

import static io.netty.handler.codec.http2.Http2FrameTypes.DATA;
import static io.netty.handler.codec.http2.Http2FrameTypes.HEADERS;
import static io.netty.handler.codec.http2.Http2FrameTypes.PING;
import static io.netty.handler.codec.http2.Http2FrameTypes.RST_STREAM;
import static io.netty.handler.codec.http2.Http2FrameTypes.SETTINGS;
import static io.netty.handler.codec.http2.Http2FrameTypes.WINDOW_UPDATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.activator.rig.App;
import dev.sluice.activator.rig.Node;
import dev.sluice.activator.rig.Reply;
import dev.sluice.activator.rig.Revision;
import dev.sluice.activator.rig.Rig;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.plan.RequestRules;
import io.netty.buffer.ByteBuf;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.netty.http.HttpProtocol;

class StreamingTest extends Rig {
    @ParameterizedTest
    @CsvSource({"HTTP11,HTTP1", "HTTP11,H2C", "H2C,HTTP1", "H2C,H2C"})
    void eitherKindOfClientReachesEitherKindOfApp(HttpProtocol client, RequestRules.Protocol protocol) {
        var node = activator();
        var app = app();
        route(Revision.named("shop-1").speaking(protocol).on(app.pod()).alone());
        String large = "0123456789".repeat(100_000);

        Reply reply = node.send(client, "POST", "shop", "/echo", large).join();
        assertThat(reply.body().equals(large)).isTrue();
        assertThat(reply.headers().get("app-protocol"))
                .isEqualTo(protocol == RequestRules.Protocol.H2C ? "HTTP/2.0" : "HTTP/1.1");
        assertThat(node.send(client, "HEAD", "shop", "/", "").join())
                .extracting(Reply::status, Reply::body)
                .containsExactly(200, "");
        assertThat(node.send(client, "POST", "shop", "/fail", "").join().status())
                .isEqualTo(500);

        var events = new LinkedBlockingQueue<String>();
        var stream = node.client(client, "shop")
                .get()
                .uri("/events")
                .responseContent()
                .asString()
                .subscribe(events::add);
        for (String event : List.of("data: 1\n\n", "data: 2\n\n")) {
            app.events.tryEmitNext(event);
            await().until(() -> event.equals(events.poll()));
        }
        stream.dispose();
        await().until(() -> app.events.currentSubscriberCount() == 0);
    }

    @ParameterizedTest
    @CsvSource({"HTTP11,HTTP1", "H2C,H2C"})
    void aSlowReaderStopsTheSenderInEitherDirection(HttpProtocol client, RequestRules.Protocol protocol) {
        carry(client, protocol, 512);
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({"HTTP11,HTTP1", "HTTP11,H2C", "H2C,HTTP1", "H2C,H2C"})
    @Timeout(900)
    void gigabytesPassInFlatMemory(HttpProtocol client, RequestRules.Protocol protocol) {
        carry(client, protocol, 40_000);
    }

    @Test
    void aWebSocketOutlivesTheTimeoutsAndChangesOfRoute() throws Exception {
        var node = activator();
        var app = app();
        route(Revision.named("localhost-1").on(app.pod()).alone());
        var heard = new LinkedBlockingQueue<String>();
        openSocket(node, heard).abort();
        route(Revision.named("localhost-2")
                .on(app.pod())
                .timeoutsMillis(1000, 1000, 0)
                .alone());
        WebSocket socket = openSocket(node, heard);
        await().until(() -> node.load("localhost-2").streams() == 1);

        // A later request's timeout shows that the socket's has passed too.
        assertThat(node.get("localhost", "/hold").join().status()).isEqualTo(504);
        route(Revision.named("localhost-3").on(app().pod()).alone());
        socket.sendText("still here", true).join();
        assertThat(heard.take()).isEqualTo("still here");
        assertThat(node.load("localhost-2").inFlight()).containsKey(app.name());

        socket.sendClose(1000, "").join();
        assertThat(heard.take()).isEqualTo("closed");
        await().until(() -> node.load("localhost-2").inFlight().isEmpty());
    }

    @Test
    void theIdleTimeoutEndsAQuietWebSocketAndCutsAQuietResponse() throws Exception {
        var node = activator();
        var app = app();
        route(Revision.named("localhost-1")
                .on(app.pod())
                .timeoutsMillis(300_000, 0, 500)
                .alone());
        var heard = new LinkedBlockingQueue<String>();
        openSocket(node, heard);
        app.events.tryEmitNext("data: 1\n\n");

        String response =
                node.connect().send("GET /events HTTP/1.1|Host: localhost||").readToClose();

        assertThat(response).contains("chunked").endsWith("data: 1\n\n\r\n");
        assertThat(heard.take()).isEqualTo("closed");
        assertThat(node.meters
                        .get("sluice.activator.errors")
                        .tag("cause", "idle-timeout")
                        .counter()
                        .count())
                .isEqualTo(2);
    }

    @Test
    void aResponseThatDoesNotStartInTimeIsNamedAndItsPodIsFreed() {
        var node = activator();
        var app = app();
        route(Revision.named("shop-1")
                .on(app.pod())
                .timeoutsMillis(300_000, 200, 0)
                .alone());

        Reply reply = node.get("shop", "/hold").join();

        assertThat(reply).extracting(Reply::status, Reply::error).containsExactly(504, "response-start-timeout");
        await().until(() -> app.inFlight.get() == 0 && node.total(RevisionLoad::failed) == 1);
    }

    @Test
    void aLongResponseLeavesTheSoftLimitAndBecomesAStream() {
        var node = activator();
        var app = app();
        route(Revision.named("shop-1").on(app.pod()).softLimit(1).alone());
        app.events.tryEmitNext("data: 1\n\n");

        node.connect().send("GET /events HTTP/1.1|Host: shop||").readUntil("data: 1");

        assertThat(node.get("shop", "/").join().status()).isEqualTo(200);
        await().until(() -> node.load("shop-1").streams() == 1);
    }

    @Test
    void whatAnAppSendsTogetherWithItsUpgradeIsNotLostAndARefusalStaysHttp() {
        var node = activator();
        var app = rawApp(connection -> {
            if (connection.readHead().startsWith("GET /open")) {
                connection
                        .send("HTTP/1.1 101 Switching|Connection: upgrade|Upgrade: websocket||welcome")
                        .readUntil("thanks");
                connection.send("goodbye");
            } else {
                connection.send("HTTP/1.1 403 Forbidden|Connection: close|Content-Length: 0||");
            }
        });
        route(Revision.named("shop-1").on(app.pod()).alone());
        String offer = " HTTP/1.1|Host: shop|Connection: keep-alive, Upgrade|Upgrade: websocket||";

        var client = node.connect();
        assertThat(client.send("GET /shut" + offer).readReply().status()).isEqualTo(403);
        assertThat(client.send("GET /open" + offer).readReply().status()).isEqualTo(101);
        assertThat(client.readUntil("welcome")).isEqualTo("welcome");
        assertThat(client.send("thanks").readToClose()).isEqualTo("goodbye");
    }

    @Test
    void http2CookiesAreJoinedAndAPathThatWouldSplitARequestIsRefused() {
        var node = activator();
        var app = app();
        route(Revision.named("shop-1").on(app.pod()).alone());

        node.client(HttpProtocol.H2C, "shop")
                .headers(headers -> headers.add("cookie", List.of("a=1", "b=2")))
                .get()
                .response()
                .block();
        String resetOfStreamOne = "\0\0\4\3\0\0\0\0\1";
        // :method GET, :scheme http, :authority shop, :path as given, in HPACK without Huffman codes.
        String fields = "\u0082\u0086\1\4shop\4\17/ HTTP/1.1|A: ";
        node.connect()
                .send("PRI * HTTP/2.0||SM||\0\0\0\4\0\0\0\0\0" + "\0\0\31\1\5\0\0\0\1" + fields)
                .readUntil(resetOfStreamOne);

        assertThat(app.heads)
                .singleElement()
                .satisfies(head -> assertThat(head.getAll("cookie")).containsExactly("a=1; b=2"));
    }

    @Test
    void anHttp2AppThatAnswersAndTurnsDownTheRestOfAnUploadIsHeardToTheEnd() throws Exception {
        var node = activator();
        var answered = new CountDownLatch(1);
        var app = rawApp(connection -> {
            // A window of four bytes leaves the rest of the upload waiting in the activator.
            connection.sendFrame(SETTINGS, 0, 0, "\0\4\0\0\0\4").readUntil("uplo");
            connection.sendFrame(SETTINGS, 1, 0, "").sendFrame(HEADERS, 4, 3, "\u0088");
            for (int i = 0; i < 6; i++) {
                connection.sendFrame(DATA, 0, 3, "x".repeat(16_000));
            }
            connection.sendFrame(DATA, 1, 3, "the end").sendFrame(RST_STREAM, 0, 3, "\0\0\0\0");
            connection.sendFrame(PING, 0, 0, "all read").readUntil("all read");
            answered.countDown();
            connection.readToClose();
        });
        route(Revision.named("shop-1")
                .speaking(RequestRules.Protocol.H2C)
                .on(app.pod())
                .alone());

        // The client's window is shut until the app has said everything.
        var client = node.connect()
                .send("PRI * HTTP/2.0||SM||")
                .sendFrame(SETTINGS, 0, 0, "\0\4\0\0\0\0")
                .sendFrame(HEADERS, 4, 1, "\u0083\u0086\u0084\1\4shop")
                .sendFrame(DATA, 0, 1, "upload");
        answered.await();
        client.sendFrame(WINDOW_UPDATE, 0, 0, "\1\0\0\0").sendFrame(WINDOW_UPDATE, 0, 1, "\1\0\0\0");

        String resetOfStreamOne = "\0\0\4\3\0\0\0\0\1";
        assertThat(client.readUntil(resetOfStreamOne).replace("x", "")).contains("the end");
    }

    /** While the receiver doesn't read, the sender comes to rest with no more out than the kernel's buffers take. */
    private void carry(HttpProtocol client, RequestRules.Protocol protocol, int blocks) {
        var node = activator();
        var app = app();
        route(Revision.named("shop-1").speaking(protocol).on(app.pod()).alone());
        long bytes = (long) blocks * App.BLOCK;

        var uploaded = new AtomicLong();
        var upload = node.client(client, "shop")
                .post()
                .uri("/count")
                .send(App.blocks(blocks).doOnNext(block -> uploaded.incrementAndGet()))
                .responseContent()
                .aggregate()
                .asString()
                .toFuture();
        var downloaded = new AtomicLong();
        var download = node.client(client, "shop")
                .get()
                .uri("/blocks?count=" + blocks)
                .responseContent()
                .subscribeWith(new BaseSubscriber<ByteBuf>() {
                    @Override
                    protected void hookOnSubscribe(Subscription subscription) {
                        request(1);
                    }

                    @Override
                    protected void hookOnNext(ByteBuf part) {
                        downloaded.addAndGet(part.readableBytes());
                    }
                });
        var before = new AtomicLong();
        await().during(Duration.ofMillis(300)).until(() -> {
            long sent = uploaded.get() + app.blocksSent.get();
            return app.heads.size() == 2 && downloaded.get() > 0 && before.getAndSet(sent) == sent;
        });
        assertThat(List.of(uploaded.get(), app.blocksSent.get())).allMatch(sent -> sent < 480);

        app.release();
        download.requestUnbounded();
        assertThat(upload.join()).isEqualTo(Long.toString(bytes));
        await().forever().until(download::isDisposed);
        assertThat(downloaded).hasValue(bytes);
    }

    private static WebSocket openSocket(Node node, BlockingQueue<String> heard) {
        var listener = new WebSocket.Listener() {
            @Override
            public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
                heard.add(text.toString());
                socket.request(1);
                return null;
            }

            @Override
            public CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
                heard.add("closed");
                return null;
            }
        };
        return HttpClient.newHttpClient()
                .newWebSocketBuilder()
                .buildAsync(URI.create("ws://localhost:" + node.port() + "/socket"), listener)
                .join();
    }
}
