package dev.sluice.activator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.activator.rig.Reply;
import dev.sluice.activator.rig.Revision;
import dev.sluice.activator.rig.Rig;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.pod.Fault;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.netty.http.HttpProtocol;

class HoldingTest extends Rig {
    @ParameterizedTest
    @EnumSource(names = {"HTTP11", "H2C"})
    void aRequestForASleepingServiceIsReportedHeldAndServed(HttpProtocol protocol) {
        var node = activator();
        route(Revision.named("shop-1").alone());

        var reply = node.send(protocol, "POST", "shop", "/echo", "wake up");
        await().until(() -> node.load("shop-1").waiting() == 1);
        route(Revision.named("shop-1").on(app().pod()).alone());

        assertThat(reply.join().body()).isEqualTo("wake up");
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP11", "H2C"})
    void aClientThatLeftIsForgotten(HttpProtocol protocol) {
        var node = activator();
        route(Revision.named("shop-1").alone());
        var reply = node.send(protocol, "POST", "shop", "/gone", "body");
        await().until(() -> node.held() == 1);

        reply.cancel(true);
        await().until(() -> node.held() == 0);

        var app = app();
        route(Revision.named("shop-1").on(app.pod()).alone());
        node.get("shop", "/here").join();
        assertThat(app.targets).containsExactly("/here");
    }

    @Test
    void aFloodedServiceLeavesRoomForAnother() {
        var node = activator("max-held-requests=10");
        route(Revision.named("flooded-1").alone());
        route(Revision.named("shop-1").alone());

        var flood = times(20, () -> node.get("flooded", "/"));
        await().until(() -> flood.stream().filter(CompletableFuture::isDone).count() == 15);
        assertThat(flood.stream().filter(CompletableFuture::isDone).map(CompletableFuture::join))
                .allMatch(reply -> reply.status() == 503 && reply.error().equals("queue-full"));

        var other = node.get("shop", "/");
        await().until(() -> node.held() == 6);
        route(Revision.named("shop-1").on(app().pod()).alone());
        assertThat(other.join().status()).isEqualTo(200);
    }

    @Test
    void heldBodiesAreBoundedInBytes() {
        var node = activator("max-held-bytes=40KB");
        route(Revision.named("shop-1").alone());

        assertThat(node.post("shop", "/", "x".repeat(30_000)).join().error()).isEqualTo("queue-full");
        assertThat(node.meters.get("sluice.activator.held.bytes").gauge().value())
                .isZero();
    }

    @Test
    void aLargeBodyIsNotReadUntilThereIsAPod() {
        var node = activator("max-held-bytes=1MB");
        route(Revision.named("shop-1").alone());
        var reply = node.post("shop", "/count", "x".repeat(8_000_000));
        await().until(() -> node.load("shop-1").waiting() == 1
                && node.meters.get("sluice.activator.held.bytes").gauge().value() > 64_000);

        var app = app();
        app.release();
        route(Revision.named("shop-1").on(app.pod()).alone());

        assertThat(reply.join().body()).isEqualTo("8000000");
    }

    @Test
    void waitingRequestsMoveWithTheSplitButNotAcrossATag() {
        var node = activator();
        var broken = Revision.named("shop-1");
        var app = app();
        var fixed = Revision.named("shop-2").on(app.pod());
        route(broken.sharing(100, fixed));
        var visitors = times(5, () -> node.get("shop", "/"));
        var pinned = node.get("shop-1", "/");
        await().until(() -> node.held() == 6);
        assertThat(app.heads).isEmpty();

        route(broken.sharing(0, fixed));

        assertThat(all(visitors)).extracting(Reply::body).containsOnly(app.name());
        assertThat(node.load("shop-1").waiting()).isEqualTo(1);
        assertThat(pinned).isNotDone();
    }

    @Test
    void aBacklogStaysWhereTheNextPodCanTakeIt() {
        var node = activator();
        var first = app();
        var second = app();
        var shop = Revision.named("shop-1").softLimit(4);
        route(shop.alone());
        var backlog = times(30, () -> node.get("shop", "/hold"));
        await().until(() -> node.held() == 30);

        route(shop.on(first.pod()).alone());
        await().until(() -> first.inFlight.get() == 4);
        second.release();
        route(shop.on(first.pod(), second.pod()).alone());
        await().until(() -> second.heads.size() == 26);

        first.release();
        assertThat(all(backlog)).extracting(Reply::status).containsOnly(200);
        assertThat(first.mostInFlight).hasValue(4);
    }

    @Test
    void aRevisionThatCanNeverRunIsRefusedAtOnceAlsoToThoseWaiting() {
        var node = activator();
        route(Revision.named("shop-1").alone());
        var early = node.get("shop", "/");
        await().until(() -> node.held() == 1);

        route(Revision.named("shop-1")
                .fault(Fault.Kind.UNSUPPORTED, "Image", "only processes run here")
                .alone());

        for (Reply reply : List.of(early.join(), node.get("shop", "/").join())) {
            assertThat(reply.status()).isEqualTo(503);
            assertThat(reply.body()).startsWith("revision-unsupported").contains("only processes run here");
        }
    }

    @Test
    void aRequestThatTimesOutWaitingNamesTheFaultButNotTheAppsLastWords() {
        var node = activator();
        route(Revision.named("shop-1")
                .timeoutsMillis(200, 0, 0)
                .fault(Fault.Kind.CRASH, "ExitCode3", "bad password hunter2")
                .alone());

        Reply reply = node.get("shop", "/").join();

        assertThat(reply).extracting(Reply::status, Reply::error).containsExactly(504, "request-timeout");
        assertThat(reply.body()).contains("timeoutSeconds", "ExitCode3").doesNotContain("hunter2");
        await().until(() -> node.total(RevisionLoad::failed) == 1);
    }
}
