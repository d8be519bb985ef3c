package dev.sluice.activator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.activator.rig.App;
import dev.sluice.activator.rig.Node;
import dev.sluice.activator.rig.RawApp;
import dev.sluice.activator.rig.Reply;
import dev.sluice.activator.rig.Revision;
import dev.sluice.activator.rig.Rig;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.plan.RequestRules;
import dev.sluice.contract.route.Backend;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.netty.http.HttpProtocol;

class CrashTest extends Rig {
    @ParameterizedTest
    @EnumSource
    void postsMovePastPodsThatRefuseAndAPodThatAnswersAgainIsBack(RequestRules.Protocol protocol) {
        var node = activator();
        var apps = Stream.generate(this::app).limit(5).toList();
        var pods = apps.stream().map(App::pod).toArray(Backend.Endpoint[]::new);
        route(Revision.named("shop-1").speaking(protocol).on(pods).alone());
        apps.subList(0, 4).forEach(App::close);

        assertThat(all(times(40, () -> node.post("shop", "/echo", "order"))))
                .extracting(Reply::body)
                .containsOnly("order");
        assertThat(apps.get(4).heads).hasSize(40);
        await().until(() -> node.get("shop", "/").join().status() == 200
                && node.load("shop-1").failingPods().size() == 4);

        apps.get(0).restart();
        await().until(() ->
                node.get("shop", "/").join().body().equals(apps.get(0).name()));
    }

    @ParameterizedTest
    @EnumSource
    void aCrashCostsNoIdempotentRequestAndRepeatsNoPost(RequestRules.Protocol protocol) {
        var node = activator();
        var doomed = app();
        var spare = app();
        spare.release();
        var shop = Revision.named("shop-1").speaking(protocol);
        route(shop.on(doomed.pod()).alone());
        var gets = times(5, () -> node.get("shop", "/hold"));
        var put = node.send(HttpProtocol.HTTP11, "PUT", "shop", "/count", "12345");
        var post = node.post("shop", "/hold", "order");
        await().until(() -> doomed.heads.size() == 7);
        route(shop.on(doomed.pod(), spare.pod()).alone());

        doomed.close();

        assertThat(all(gets)).extracting(Reply::body).containsOnly(spare.name());
        assertThat(put.join().body()).isEqualTo("5");
        assertThat(post.join()).extracting(Reply::status, Reply::error).containsExactly(502, "pod-failed");
        assertThat(spare.heads).hasSize(6);
    }

    @Test
    void aRequestThatBreaksEveryConnectionIsTriedThreeTimes() {
        var node = activator();
        var tries = new AtomicInteger();
        var app = rawApp(connection -> {
            connection.readHead();
            tries.incrementAndGet();
        });
        route(Revision.named("shop-1").on(app.pod()).alone());

        assertThat(node.get("shop", "/").join().body()).startsWith("pod-failed").contains("last of 3 tries");
        assertThat(tries).hasValue(3);
    }

    @Test
    void aBodyTooLargeToKeepIsNotSentAgain() {
        var node = activator();
        var app = rawApp(connection -> connection.read(200_000));
        route(Revision.named("shop-1").on(app.pod()).alone());

        var client = node.connect()
                .send("PUT / HTTP/1.1|Host: shop|Content-Length: 300000||")
                .send(new byte[300_000]);

        assertThat(client.readReply().body()).contains("too large to keep");
    }

    @Test
    void aGetSurvivesTheKeepAliveRace() {
        var node = activator("threads=1");
        var heard = new AtomicInteger();
        var app = rawApp(connection -> {
            connection.readHead();
            connection.send(RawApp.OK).readHead();
            heard.incrementAndGet();
            connection.reset();
        });
        route(Revision.named("shop-1").on(app.pod()).alone());

        var client = node.connect();
        await().until(() -> {
            assertThat(client.send("GET / HTTP/1.1|Host: shop||").readReply().body())
                    .isEqualTo("ok");
            return heard.get() >= 5;
        });
    }

    @Test
    void anAppThatClosesAsARequestArrivesCostsNoGetAndSeesNoPostTwice() {
        var node = activator("threads=1");
        var heard = new CopyOnWriteArrayList<String>();
        var app = rawApp(connection -> {
            heard.add(connection.readHead().split(" ")[1]);
            heard.add(connection.send(RawApp.OK).readHead().split(" ")[1]);
        });
        route(Revision.named("shop-1").on(app.pod()).alone());
        var client = node.connect();
        var rounds = new AtomicInteger();

        await().until(() -> {
            int round = rounds.incrementAndGet();
            for (int i = 0; i < 2; i++) {
                assertThat(client.send("GET /" + round + " HTTP/1.1|Host: shop||")
                                .readReply()
                                .body())
                        .isEqualTo("ok");
            }
            Reply post = client.send("POST /order" + round + " HTTP/1.1|Host: shop||")
                    .readReply();
            boolean aGetRaced = Collections.frequency(heard, "/" + round) > 2;
            return aGetRaced && "pod-failed".equals(post.error());
        });

        assertThat(heard)
                .filteredOn(path -> path.startsWith("/order"))
                .doesNotHaveDuplicates()
                .contains("/order" + rounds);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Content-Length: 100||start", "Transfer-Encoding: chunked||5|start|"})
    void aResponseCutByACleanCloseNeverLooksWhole(String rest) {
        var node = activator();
        var seen = new Semaphore(0);
        var app = rawApp(connection -> {
            connection.readHead();
            connection.send("HTTP/1.1 200 OK|" + rest);
            seen.acquire();
        });
        route(Revision.named("shop-1").on(app.pod()).alone());

        assertCutForEitherKindOfClient(node, seen);
    }

    @Test
    void connectionsAreRetiredSoonerOnceTheAppHasClosedAnIdleOne() {
        var node = activator("threads=1");
        var closedByActivator = new AtomicInteger();
        var first = new AtomicBoolean(true);
        var timedOut = new CountDownLatch(1);
        var app = rawApp(connection -> {
            connection.readHead();
            connection.send(RawApp.OK);
            if (first.getAndSet(false)) {
                Thread.sleep(400);
                connection.close();
                timedOut.countDown();
            } else if (connection.readToClose().isEmpty()) {
                closedByActivator.incrementAndGet();
            }
        });
        route(Revision.named("shop-1").on(app.pod()).alone());
        node.get("shop", "/").join();
        await().until(() -> timedOut.getCount() == 0);

        node.get("shop", "/").join();

        // Without the lesson it would stay for 30 s.
        await().atMost(Duration.ofSeconds(20)).until(() -> closedByActivator.get() == 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Content-Length: 100||start", "Transfer-Encoding: chunked||5|start|", "|start"})
    void aCutResponseNeverLooksWhole(String rest) {
        var node = activator();
        var seen = new Semaphore(0);
        var app = rawApp(connection -> {
            connection.readHead();
            connection.send("HTTP/1.1 200 OK|" + rest);
            seen.acquire();
            connection.reset();
        });
        route(Revision.named("shop-1").on(app.pod()).alone());

        assertCutForEitherKindOfClient(node, seen);
        var legacy = node.connect().send("GET / HTTP/1.0|Host: shop||");
        legacy.readUntil("start");
        seen.release();
        assertThatThrownBy(legacy::readToClose).hasMessageContaining("reset");
        await().until(() -> node.total(RevisionLoad::failed) == 3);
    }

    @ParameterizedTest
    @EnumSource
    void anAppThatSpeaksSomethingElseIsNamed(RequestRules.Protocol protocol) {
        var node = activator();
        var app = rawApp(connection -> {
            connection.readHead();
            connection.send("-ERR unknown command||").readToClose();
        });
        route(Revision.named("shop-1").speaking(protocol).on(app.pod()).alone());

        assertThat(node.get("shop", "/").join())
                .extracting(Reply::status, Reply::error)
                .containsExactly(502, "bad-response");
    }

    @Test
    void anHttp2ResponseWithoutTheBodyThatItDeclaresIsNotPassedOn() {
        var node = activator();
        var app = rawApp(connection -> {
            connection.send("\0\0\0\4\0\0\0\0\0").readUntil("activator");
            // HEADERS that end stream 3: status 200, content-length 9.
            connection.send("\0\0\5\1\5\0\0\0\3" + "\u0088\17\15\1" + "9").readToClose();
        });
        route(Revision.named("shop-1")
                .speaking(RequestRules.Protocol.H2C)
                .on(app.pod())
                .alone());

        assertThat(node.get("shop", "/").join().error()).isEqualTo("bad-response");
    }

    @Test
    void aPodThatDiesInMidResponseLeavesRotationBeforeAnotherRequestMeetsIt() {
        var node = activator();
        var app = app();
        route(Revision.named("shop-1").on(app.pod()).alone());
        app.events.tryEmitNext("data: 1\n\n");
        node.connect().send("GET /events HTTP/1.1|Host: shop||").readUntil("data: 1");

        app.close();

        await().until(() -> node.load("shop-1").failingPods().contains(app.name()));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aStreamEndsWhenItsPodVanishesAlsoWithBytesOnTheirWayThere() {
        var node = activator();
        var lost = app();
        route(Revision.named("shop-1").on(lost.pod()).alone());
        var client = node.connect().send("POST /echo HTTP/1.1|Host: shop|Transfer-Encoding: chunked||5|hello|");
        client.readUntil("hello\r\n");

        lost.setVanished(true);
        // The kernel sends no keep-alives while these bytes wait to be acknowledged.
        client.send("5|again|");

        assertThat(client.readToClose()).isEmpty();
        await().until(() -> node.load("shop-1").inFlight().isEmpty());
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aPodWhosePacketsVanishIsLeftWhileASlowOneIsNot() {
        var node = activator();
        var lost = app();
        var slow = app();
        var shop = Revision.named("shop-1");
        route(shop.on(slow.pod()).alone());
        var patient = node.get("shop", "/hold");
        await().until(() -> slow.inFlight.get() == 1);
        route(shop.on(lost.pod()).alone());
        var stranded = node.get("shop", "/hold");
        await().until(() -> lost.inFlight.get() == 1);
        route(shop.on(lost.pod(), slow.pod()).alone());

        lost.setVanished(true);

        await().until(() ->
                slow.inFlight.get() == 2 && !node.load("shop-1").failingPods().isEmpty());
        assertThat(node.load("shop-1").failingPods()).containsExactly(lost.name());
        assertThat(all(times(5, () -> node.post("shop", "/", "x"))))
                .extracting(Reply::body)
                .containsOnly(slow.name());
        slow.release();
        assertThat(all(List.of(patient, stranded))).extracting(Reply::body).containsOnly(slow.name());
        assertThat(slow.heads).hasSize(7);

        lost.setVanished(false);
        await().until(() -> node.get("shop", "/").join().body().equals(lost.name()));
    }

    @ParameterizedTest
    @EnumSource
    @EnabledOnOs(OS.LINUX)
    void oneLostConnectionToASoundPodIsGivenUp(RequestRules.Protocol protocol) {
        var node = activator("threads=1");
        var app = app();
        route(Revision.named("shop-1")
                .speaking(protocol)
                .on(app.pod())
                .timeoutsMillis(20_000, 0, 0)
                .alone());
        node.get("shop", "/").join();

        app.loseConnections();

        assertThat(node.get("shop", "/").join().body()).isEqualTo(app.name());
        assertThat(node.post("shop", "/echo", "order").join().body()).isEqualTo("order");
    }

    private static void assertCutForEitherKindOfClient(Node node, Semaphore seen) {
        for (var protocol : List.of(HttpProtocol.HTTP11, HttpProtocol.H2C)) {
            var body = node.client(protocol, "shop")
                    .get()
                    .responseContent()
                    .asString()
                    .doOnNext(part -> seen.release());
            assertThatThrownBy(body::blockLast).hasMessageContaining("prematurely");
        }
    }
}
