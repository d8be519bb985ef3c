package dev.sluice.activator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.sluice.activator.rig.App;
import dev.sluice.activator.rig.Node;
import dev.sluice.activator.rig.RawApp;
import dev.sluice.activator.rig.Reply;
import dev.sluice.activator.rig.Revision;
import dev.sluice.activator.rig.Rig;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

class Http1Test extends Rig {
    Node node;
    App app;

    @BeforeEach
    void serveShop() {
        node = activator();
        app = app();
        route(Revision.named("shop-1").on(app.pod()).alone());
    }

    @Test
    void theAppLearnsWhoCalledAndGetsNoHopByHopHeaders() {
        node.connect()
                .send(
                        "POST /echo HTTP/1.1|Host: shop:80|Connection: secret, content-length, host|Secret: 1|Keep-Alive: 5|"
                                + "K-Proxy-Request: me|Upgrade: h2c|Content-Length: 1||x")
                .readHead();

        HttpHeaders seen = app.heads.get(0);
        assertThat(seen.get("host")).isEqualTo("shop:80");
        assertThat(seen.get("content-length")).isEqualTo("1");
        assertThat(seen.get("forwarded")).isEqualTo("for=127.0.0.1;host=\"shop:80\";proto=http");
        assertThat(seen.get("x-forwarded-for")).isEqualTo("127.0.0.1");
        assertThat(seen.get("x-forwarded-host")).isEqualTo("shop:80");
        assertThat(seen.get("x-forwarded-proto")).isEqualTo("http");
        assertThat(seen.getAll("k-proxy-request")).containsExactly("activator");
        assertThat(seen.get("traceparent")).matches("00-[0-9a-f]{32}-[0-9a-f]{16}-01");
        assertThat(List.of("connection", "secret", "keep-alive", "upgrade")).noneMatch(seen::contains);
    }

    @Test
    void whatAProxyInFrontSaidIsKept() {
        String trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-00";
        node.connect()
                .send("GET / HTTP/1.1|Host: shop|X-Forwarded-For: 2001:db8::1|X-Forwarded-Proto: https|traceparent: "
                        + trace + "||")
                .readReply();

        HttpHeaders seen = app.heads.get(0);
        assertThat(seen.get("x-forwarded-for")).isEqualTo("2001:db8::1, 127.0.0.1");
        assertThat(seen.get("forwarded")).isEqualTo("for=\"[2001:db8::1]\";host=shop;proto=https, for=127.0.0.1");
        assertThat(seen.getAll("traceparent")).containsExactly(trace);
    }

    @Test
    void anOpenQuoteInForwardedCannotSwallowThisHop() {
        var client = node.connect();
        for (String sent : List.of("for=\"a", "for=\"a\\\"", "for=a|Forwarded: for=\"b", "for=\"a\\\"\\\\\"")) {
            client.send("GET / HTTP/1.1|Host: shop|Forwarded: " + sent + "||").readReply();
        }

        assertThat(app.heads)
                .extracting(head -> head.get("forwarded"))
                .containsExactly(
                        "for=127.0.0.1;host=shop;proto=http",
                        "for=127.0.0.1;host=shop;proto=http",
                        "for=a, for=127.0.0.1",
                        "for=\"a\\\"\\\\\", for=127.0.0.1");
    }

    @Test
    void aTargetReachesTheAppAsItWasMeant() {
        var client = node.connect();
        client.send("GET /a%2Fb/../c?x=%20&y HTTP/1.1|Host: shop||").readReply();
        client.send("GET http://shop?q HTTP/1.1|Host: other||").readReply();
        client.send("GET /caf\u00c3\u00a9 HTTP/1.1|Host: shop||").readReply();

        assertThat(app.targets).containsExactly("/a%2Fb/../c?x=%20&y", "/?q", "/caf%C3%A9");
        assertThat(app.heads).extracting(head -> head.get("host")).containsOnly("shop");
    }

    @Test
    void ambiguousFramingIsRefusedAndWhatFollowsIsNeverRead() {
        for (String head : List.of(
                "HTTP/1.1|Host: shop|Content-Length: 5|Transfer-Encoding: chunked",
                "HTTP/1.1|Host: shop|Content-Length: 5|Content-Length: 0",
                "HTTP/1.1|Host: shop|Content-Length: +5",
                "HTTP/1.1|Host: shop|Transfer-Encoding: chunked, identity",
                "HTTP/1.1|Host: shop|Transfer-Encoding: xchunked",
                "HTTP/1.1|Host: shop|Transfer-Encoding: chunked|Transfer-Encoding: chunked",
                "HTTP/1.1|Host: shop|Transfer-Encoding : chunked",
                "HTTP/1.1\nHost: shop\nContent-Length: 5",
                "HTTP/1.0|Host: shop|Connection: keep-alive|Transfer-Encoding: chunked")) {
            var client = node.connect().send("POST / " + head + "||0||GET /smuggled HTTP/1.1|Host: shop||");

            assertThat(client.readReply().error()).as(head).isEqualTo("bad-request");
            assertThat(client.readToClose()).as(head).isEmpty();
        }
        assertThat(app.heads).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1|Host: shop|Sec-WebSocket-Key1: 1|Sec-WebSocket-Key2: 2",
                "HTTP/1.0|Host: shop|Connection: keep-alive|Content-Length: 8|Content-Length: 0"
            })
    void oldProtocolsGiveNoRequestABodyThatAProxyInFrontWouldNotSee(String head) {
        var client = node.connect().send("GET / " + head + "||12345678GET /smuggled HTTP/1.1|Host: shop||");

        assertThat(client.readReply().error()).isEqualTo("bad-request");
        assertThat(client.readToClose()).isEmpty();
        assertThat(app.heads).isEmpty();
    }

    @Test
    void eachRefusalNamesItsCause() {
        Map.of(
                        "GET / HTTP/1.1||",
                        "400 bad-request",
                        "GET / HTTP/1.1|Host: shop|Host: other||",
                        "400 bad-request",
                        "POST /hold HTTP/1.1|Host: shop|Transfer-Encoding: chunked||zz|",
                        "400 bad-request",
                        "GET /" + "a".repeat(17_000) + " HTTP/1.1|Host: shop||",
                        "414 uri-too-long",
                        "GET / HTTP/1.1|Host: shop|Expect: miracles||",
                        "417 expectation-failed",
                        "GET / HTTP/1.1|Host: shop|Cookie: " + "a".repeat(70_000) + "||",
                        "431 headers-too-large",
                        "CONNECT shop:80 HTTP/1.1|Host: shop||",
                        "501 not-implemented")
                .forEach((request, expected) -> {
                    Reply reply = node.connect().send(request).readReply();
                    assertThat(reply.status() + " " + reply.error()).isEqualTo(expected);
                    assertThat(reply.body()).startsWith(reply.error() + ": ");
                });
    }

    @Test
    void slowClientsAreRefusedAndIdleOnesClosed() {
        var strict = activator("head-timeout=1s", "body-timeout=300ms", "keep-alive-timeout=2s");
        var silent = strict.connect();
        var slowHead = strict.connect().send("GET / HTTP/1.1|Host: sh");
        var slowBody = strict.connect().send("POST /hold HTTP/1.1|Host: shop|Content-Length: 10||x");
        var idle = strict.connect().send("GET / HTTP/1.1|Host: shop||");

        assertThat(slowHead.readReply().body()).startsWith("slow-client").contains("head");
        assertThat(slowBody.readReply().body()).startsWith("slow-client").contains("body");
        assertThat(silent.readToClose()).isEmpty();
        assertThat(idle.readToClose()).startsWith("HTTP/1.1 200").endsWith(app.name());
    }

    @Test
    void connectionsPastTheLimitAreClosed() {
        var small = activator("max-connections=1");
        assertThat(small.connect()
                        .send("GET / HTTP/1.1|Host: shop||")
                        .readReply()
                        .status())
                .isEqualTo(200);

        assertThat(small.connect().readToClose()).isEmpty();
        assertThat(small.meters
                        .get("sluice.activator.connections.refused")
                        .counter()
                        .count())
                .isEqualTo(1);
    }

    @Test
    void theAccessLogTellsEachRequestWithoutItsQuery() {
        var lines = new ListAppender<ILoggingEvent>();
        lines.list = new CopyOnWriteArrayList<>();
        lines.start();
        var logger = (Logger) LoggerFactory.getLogger("dev.sluice.access");
        logger.addAppender(lines);
        closeLater(() -> logger.detachAppender(lines));

        node.get("shop", "/unlogged").join();
        activator("access-log=true").get("shop", "/cart?token=secret").join();

        await().until(() -> !lines.list.isEmpty());
        assertThat(lines.list.get(0).getFormattedMessage())
                .contains("\"path\":\"/cart\"", "\"status\":200", "\"revision\":\"test/shop-1\"", app.name())
                .doesNotContain("secret");
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder() {
        app.release();
        var client = node.connect()
                .send("GET /work HTTP/1.1|Host: shop||"
                        + "POST / HTTP/1.1|Host: other|Content-Length: 3||abc"
                        + "HEAD / HTTP/1.1|Host: other||"
                        + "HEAD / HTTP/1.1|Host: shop||"
                        + "POST /count HTTP/1.1|Host: shop|Transfer-Encoding: chunked||2|ab|2|cd|0||");

        assertThat(client.readReply().body()).isEqualTo(app.name());
        assertThat(client.readReply().status()).isEqualTo(404);
        assertThat(client.readHead()).startsWith("HTTP/1.1 404");
        assertThat(client.readHead()).startsWith("HTTP/1.1 200");
        assertThat(client.readReply().body()).isEqualTo("4");
    }

    @Test
    void aBodyIsAskedForOnlyOnceAPodWantsIt() {
        String head = "POST /count HTTP/1.1|Host: %s|Expect: 100-continue|Content-Length: 5||";
        assertThat(node.connect().send(head.formatted("other")).readToClose()).startsWith("HTTP/1.1 404");

        app.release();
        var client = node.connect().send(head.formatted("shop"));
        assertThat(client.readReply().status()).isEqualTo(100);
        assertThat(client.send("12345").readReply().body()).isEqualTo("5");
        assertThat(app.heads.get(0).contains("expect")).isFalse();
    }

    @Test
    void anEarlyAnswerReachesAClientThatIsStillSending() {
        var early = rawApp(connection -> {
            connection.readHead();
            connection.send("HTTP/1.1 413 Too Large|Content-Length: 2||no").readToClose();
        });
        route(Revision.named("shop-1").on(early.pod()).alone());

        for (int i = 0; i < 3; i++) {
            var client = node.connect()
                    .send("POST / HTTP/1.1|Host: shop|Content-Length: 9000000||")
                    .send(new byte[200_000]);
            assertThat(client.readToClose())
                    .startsWith("HTTP/1.1 413")
                    .contains("connection: close")
                    .endsWith("no");
        }
    }

    @Test
    void hintsTrailersAndBodiesThatEndWithTheConnectionPass() {
        var old = rawApp(connection -> connection.send(
                connection.readHead().contains("/trailers")
                        ? "HTTP/1.1 103 Early Hints|Link: </a>||HTTP/1.1 200 OK|Connection: close|Transfer-Encoding: chunked||2|ok|0|Sum: 7||"
                        : "HTTP/1.0 200 OK||to the end"));
        route(Revision.named("shop-1").on(old.pod()).alone());

        var client = node.connect().send("GET /trailers HTTP/1.1|Host: shop||");
        assertThat(client.readHead()).contains("103", "Link: </a>");
        assertThat(client.readUntil("0\r\nSum: 7\r\n\r\n")).contains("2\r\nok").doesNotContain("close");
        assertThat(node.get("shop", "/").join().body()).isEqualTo("to the end");
        assertThat(node.connect().send("GET / HTTP/1.0|Host: shop||").readToClose())
                .endsWith("\r\n\r\nto the end");
    }

    @Test
    void whatAnAppSendsBeyondItsResponseReachesNoOtherClient() {
        var chatty = rawApp(connection -> {
            while (true) {
                connection.readHead();
                connection.send(RawApp.OK + "HTTP/1.1 200 OK|Content-Length: 5|X: ");
            }
        });
        route(Revision.named("shop-1").on(chatty.pod()).alone());

        var client = node.connect();
        for (int i = 0; i < 3; i++) {
            Reply reply = client.send("GET / HTTP/1.1|Host: shop||").readReply();
            assertThat(reply.body()).isEqualTo("ok");
            assertThat(reply.headers().contains("x")).isFalse();
        }
    }
}
