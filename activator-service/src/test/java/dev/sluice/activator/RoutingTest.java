package dev.sluice.activator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.activator.rig.Reply;
import dev.sluice.activator.rig.Revision;
import dev.sluice.activator.rig.Rig;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.plan.Split;
import dev.sluice.contract.route.Route;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RoutingTest extends Rig {
    @Test
    void aHostIsFoundWhateverItsCasePortOrFinalDot() {
        var node = activator();
        var app = app();
        route(Revision.named("shop-1").on(app.pod()).alone());

        assertThat(node.get("SHOP.:8080", "/").join().body()).isEqualTo(app.name());
        assertThat(node.get("other", "/").join())
                .extracting(Reply::status, Reply::error)
                .containsExactly(404, "unknown-host");
    }

    @Test
    void anInternalHostIsServedOnlyOnTheInternalListener() {
        var node = activator();
        var app = app();
        route(Revision.named("shop-1").on(app.pod()).alone());

        var outside = node.connect();
        assertThat(outside.send("GET / HTTP/1.1|Host: shop.svc||").readReply().error())
                .isEqualTo("unknown-host");
        assertThat(outside.send("GET http://shop.svc/ HTTP/1.1|Host: shop||")
                        .readReply()
                        .error())
                .isEqualTo("unknown-host");
        assertThat(app.heads).isEmpty();

        var inside = node.connectInternally();
        assertThat(inside.send("GET / HTTP/1.1|Host: shop.svc||").readReply().status())
                .isEqualTo(200);
        assertThat(inside.send("GET / HTTP/1.1|Host: shop||").readReply().status())
                .isEqualTo(200);
    }

    @Test
    void aServiceKeepsItsHostAgainstAnotherServicesTag() {
        var node = activator();
        var tagged = app();
        var own = app();
        var backend = Revision.named("other-1").on(own.pod()).backend();
        var split = new Split(List.of("shop-1"), List.of(), List.of(new Split.Share("other-1", 100)));
        route(new Route(new ServiceId("test", "shop-1"), List.of(split), List.of(backend)));
        route(Revision.named("shop-1").on(tagged.pod()).sharing(100, Revision.named("shop-2")));
        assertThat(node.get("shop-1", "/").join().body()).isEqualTo(own.name());

        awaitApplied(autoscaler.feed.delete("test/shop-1"));
        assertThat(node.get("shop-1", "/").join().body()).isEqualTo(tagged.name());
    }

    @Test
    void reportsCountEveryRequestOnce() {
        var node = activator();
        route(Revision.named("shop-1").on(app().pod()).alone());

        all(times(7, () -> node.get("shop", "/work")));
        all(times(3, () -> node.get("shop", "/fail")));

        await().until(() -> node.total(RevisionLoad::completed) == 10);
        assertThat(node.total(RevisionLoad::arrived)).isEqualTo(10);
        assertThat(node.total(RevisionLoad::failed)).isEqualTo(3);
        assertThat(node.total(RevisionLoad::serviceMicros)).isGreaterThan(7 * 3000);
        assertThat(node.total(RevisionLoad::busyMicros)).isGreaterThan(7 * 3000);
        assertThat(node.total(
                        load -> load.latencies().stream().mapToLong(n -> n).sum()))
                .isEqualTo(10);
    }

    @Test
    void anUnroutedPodGetsNothingNewAndIsReportedUntilItsLastRequestEnds() {
        var node = activator();
        var old = app();
        var next = app();
        route(Revision.named("shop-1").on(old.pod()).alone());
        var slow = node.get("shop", "/hold");
        await().until(() -> old.inFlight.get() == 1);

        route(Revision.named("shop-2").on(next.pod()).alone());
        assertThat(node.load("shop-1").inFlight()).isEqualTo(Map.of(old.name(), 1));
        assertThat(all(times(5, () -> node.get("shop", "/"))))
                .extracting(Reply::body)
                .containsOnly(next.name());

        old.release();
        assertThat(slow.join().body()).isEqualTo(old.name());
        await().until(() -> node.load("shop-1").inFlight().isEmpty());
    }

    @Test
    void podsThatStopOnceReportedDrainedLoseNoPost() {
        var node = activator();
        var app = app();
        route(Revision.named("shop-1").on(app.pod()).alone());
        var done = new AtomicBoolean();
        var threads = Executors.newCachedThreadPool();
        var clients = Stream.generate(node::connect)
                .limit(4)
                .map(wire -> CompletableFuture.runAsync(
                        () -> {
                            while (!done.get()) {
                                wire.send("POST /work HTTP/1.1|Host: shop|Content-Length: 1||x");
                                assertThat(wire.readReply().status()).isEqualTo(200);
                            }
                        },
                        threads))
                .toList();

        for (int change = 0; change < 10; change++) {
            var leaving = app;
            await().until(() -> leaving.heads.size() > 4);
            app = app();
            route(Revision.named("shop-1").on(app.pod()).alone());
            await().until(() -> !node.load("shop-1").inFlight().containsKey(leaving.name()));
            leaving.close();
        }

        done.set(true);
        clients.forEach(CompletableFuture::join);
        threads.shutdown();
    }

    @Test
    void aDeletedServiceFinishesWhatIsInFlightAndTurnsAwayWhatWaits() {
        var node = activator();
        var app = app();
        route(Revision.named("shop-1").on(app.pod()).softLimit(1).alone());
        var inFlight = node.get("shop", "/hold");
        await().until(() -> app.inFlight.get() == 1);
        var waiting = node.get("shop", "/");
        await().until(() -> node.held() == 1);

        awaitApplied(autoscaler.feed.delete("test/shop"));

        assertThat(waiting.join().error()).isEqualTo("unknown-host");
        assertThat(node.load("shop-1").inFlight()).containsKey(app.name());
        app.release();
        assertThat(inFlight.join().status()).isEqualTo(200);
    }
}
