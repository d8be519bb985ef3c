package dev.sluice.activator;

import static io.netty.handler.codec.http2.Http2FrameTypes.CONTINUATION;
import static io.netty.handler.codec.http2.Http2FrameTypes.DATA;
import static io.netty.handler.codec.http2.Http2FrameTypes.GO_AWAY;
import static io.netty.handler.codec.http2.Http2FrameTypes.HEADERS;
import static io.netty.handler.codec.http2.Http2FrameTypes.PING;
import static io.netty.handler.codec.http2.Http2FrameTypes.RST_STREAM;
import static io.netty.handler.codec.http2.Http2FrameTypes.SETTINGS;
import static io.netty.handler.codec.http2.Http2FrameTypes.WINDOW_UPDATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.activator.rig.App;
import dev.sluice.activator.rig.RawApp;
import dev.sluice.activator.rig.Reply;
import dev.sluice.activator.rig.Revision;
import dev.sluice.activator.rig.Rig;
import dev.sluice.activator.rig.Wire;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.plan.RequestRules;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import reactor.netty.http.HttpProtocol;

class Http2Test extends Rig {
    static final int END_STREAM = 1;
    static final int END_HEADERS = 4;

    // Fields in HPACK, without Huffman codes.
    static final String GET = "\u0082";
    static final String POST = "\u0083";
    static final String STATUS_200 = "\u0088";

    final Revision shop = Revision.named("shop-1").speaking(RequestRules.Protocol.H2C);

    @Test
    void headersThatNeverEndCostTheConnectionWhileAnIdleOneStays() {
        var node = activator("head-timeout=500ms");
        route(shop.on(app().pod()).alone());
        var idle = node.connect().sendPreface("");

        var slow = List.of(
                node.connect().send("PRI * HTTP/2.0||SM||"),
                node.connect().sendPreface("").send("\0\0"),
                node.connect().sendPreface("").send("\0\0\77\1\4\0\0\0\1" + GET),
                node.connect().sendPreface("").sendFrame(HEADERS, 0, 1, GET).sendFrame(CONTINUATION, 0, 1, "\u0086"));

        for (Wire client : slow) {
            String enhanceYourCalm = "\0\0\0\13";
            assertThat(client.readFrame(GO_AWAY).payload()).endsWith(enhanceYourCalm);
            client.readToClose();
        }
        idle.sendFrame(HEADERS, END_HEADERS | END_STREAM, 1, request(GET, "/"));
        assertThat(idle.readFrame(HEADERS).payload()).startsWith(STATUS_200);
    }

    @Test
    void aStalledBodyFreesItsSlotWhileQuietStreamsGoOn() {
        var node = activator("body-timeout=500ms");
        var app = app();
        app.release();
        route(shop.on(app.pod()).hardLimit(3, owner(1, node)).alone());
        var answered = node.connect()
                .sendPreface("")
                .sendFrame(HEADERS, END_HEADERS, 1, request(POST, "/echo"))
                .sendFrame(DATA, 0, 1, "hello");
        answered.readFrame(DATA);
        var grpc = node.connect()
                .sendPreface("")
                .sendFrame(
                        HEADERS, END_HEADERS, 1, request(POST, "/count") + field("content-type", "application/grpc"));
        await().until(() -> app.heads.size() == 2);

        var stalled = node.connect()
                .sendPreface("")
                .sendFrame(HEADERS, END_HEADERS, 1, request(POST, "/count"))
                .sendFrame(DATA, 0, 1, "start");

        assertThat(stalled.readFrame(DATA).payload()).startsWith("slow-client");
        assertThat(node.get("shop", "/").join().status()).isEqualTo(200);
        assertThat(answered.sendFrame(DATA, 0, 1, "again").readFrame(DATA).payload())
                .isEqualTo("again");
        assertThat(grpc.sendFrame(DATA, END_STREAM, 1, "four").readFrame(DATA).payload())
                .isEqualTo("4");
    }

    @Test
    void aBodyThatSluiceDoesNotReadIsNotTheClientsFault() {
        var node = activator("body-timeout=500ms");
        route(shop.alone());
        var held = node.send(HttpProtocol.H2C, "POST", "shop", "/count", "x".repeat(300_000));
        await().until(() -> node.held() == 1);

        // A later request's timeout shows that this one's would have passed too.
        var stalled = node.connect().sendPreface("").sendFrame(HEADERS, END_HEADERS, 1, request(POST, "/"));
        assertThat(stalled.readFrame(DATA).payload()).startsWith("slow-client");
        var app = app();
        app.release();
        route(shop.on(app.pod()).alone());

        assertThat(held.join().body()).isEqualTo("300000");
    }

    @Test
    void oversizedHeadersReachNoApp() {
        var node = activator();
        var app = app();
        route(shop.on(app.pod()).alone());
        String seventyThousandBytesFollow = "\0\1a\177\u00f1\u00a1\4";

        var client = node.connect()
                .sendPreface("")
                .sendFrame(HEADERS, END_STREAM, 1, request(GET, "/large") + seventyThousandBytesFollow);
        for (int i = 1; i <= 5; i++) {
            client.sendFrame(CONTINUATION, i == 5 ? END_HEADERS : 0, 1, "x".repeat(14_000));
        }

        String protocolError = "\0\0\0\1";
        assertThat(client.readFrame(RST_STREAM, GO_AWAY).payload()).contains(protocolError);
        assertThat(node.get("shop", "/small").join().status()).isEqualTo(200);
        assertThat(app.targets).containsExactly("/small");
    }

    @Test
    void aPostThatTheAppRefusesIsSentAgainWithItsBody() {
        var node = activator();
        var bodies = new CopyOnWriteArrayList<String>();
        var app = rawApp(connection -> {
            connection.sendFrame(SETTINGS, 0, 0, "").readUntil("SM\r\n\r\n");
            var first = connection.readFrame(DATA);
            bodies.add(first.payload());
            String refusedStream = "\0\0\0\7";
            var second = connection
                    .sendFrame(RST_STREAM, 0, first.stream(), refusedStream)
                    .readFrame(DATA);
            bodies.add(second.payload());
            connection
                    .sendFrame(HEADERS, END_HEADERS | END_STREAM, second.stream(), STATUS_200)
                    .readToClose();
        });
        route(shop.on(app.pod()).alone());

        var client = node.connect().send("POST / HTTP/1.1|Host: shop|Content-Length: 5||order");

        assertThat(client.readReply().status()).isEqualTo(200);
        assertThat(bodies).containsExactly("order", "order");
    }

    @Test
    void aPodThatAcceptsButNeverGreetsIsOutUntilItDoes() {
        var node = activator();
        var sound = app();
        var thawed = app();
        var accepted = new CountDownLatch(1);
        var thaw = new CountDownLatch(1);
        var frozen = rawApp(connection -> {
            accepted.countDown();
            thaw.await();
            RawApp.relayTo(thawed.pod().address().port()).run(connection);
        });
        // Shorter than the pod's freeze, longer than any fair wait for it.
        route(shop.on(frozen.pod()).timeoutsMillis(20_000, 0, 0).alone());
        var stranded = node.post("shop", "/", "order");
        await().until(() -> accepted.getCount() == 0);
        route(shop.on(frozen.pod(), sound.pod()).alone());

        assertThat(stranded.join().body()).isEqualTo(sound.name());
        var retries = node.meters
                .get("sluice.activator.retries")
                .tag("after", "unreached")
                .counter();
        double before = retries.count();
        assertThat(all(times(20, () -> node.post("shop", "/", "order"))))
                .extracting(Reply::body)
                .containsOnly(sound.name());
        assertThat(retries.count()).isEqualTo(before);

        thaw.countDown();
        await().until(() -> node.get("shop", "/").join().body().equals(thawed.name()));
    }

    @Test
    void aStoppingActivatorWaitsForASlowClientToTakeItsResponse() {
        var node = activator("stop-timeout=60s");
        route(shop.on(app().pod()).alone());
        String wide = "\1\0\0\0";
        var client = node.connect()
                .sendPreface("\0\4" + wide)
                .sendFrame(WINDOW_UPDATE, 0, 0, wide)
                .sendFrame(HEADERS, END_HEADERS | END_STREAM, 1, request(GET, "/blocks?count=4"));
        await().until(() -> node.total(RevisionLoad::completed) == 1);

        var stopped = node.stop();
        // Past both GOAWAYs, and the moment that an HTTP/1 client would get.
        await().during(Duration.ofMillis(3600)).until(() -> !stopped.isDone());

        client.sendFrame(PING, 0, 0, "and you?");
        int bytes = 0;
        Wire.Frame data;
        do {
            data = client.sendFrame(WINDOW_UPDATE, 0, 0, "\0\0\0\1").readFrame(DATA);
            bytes += data.payload().length();
        } while ((data.flags() & END_STREAM) == 0);
        assertThat(bytes).isEqualTo(4 * App.BLOCK);
        client.readToClose();
        client.close();
        await().until(stopped::isDone);
    }

    private static String request(String method, String path) {
        return method + "\u0086" + field(":authority", "shop") + field(":path", path);
    }

    private static String field(String name, String value) {
        return "\0" + (char) name.length() + name + (char) value.length() + value;
    }
}
