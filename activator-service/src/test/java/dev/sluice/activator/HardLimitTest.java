package dev.sluice.activator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.activator.rig.App;
import dev.sluice.activator.rig.RawApp;
import dev.sluice.activator.rig.Reply;
import dev.sluice.activator.rig.Revision;
import dev.sluice.activator.rig.Rig;
import dev.sluice.activator.rig.Wire;
import dev.sluice.contract.route.Backend;
import dev.sluice.contract.route.SlotOwner;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HardLimitTest extends Rig {
    @Test
    void threeActivatorsNeverPutTwoRequestsInAPodWhileTheOwnerChanges() {
        var nodes = List.of(activator(), activator(), activator());
        var apps = Stream.generate(this::app).limit(5).toList();
        var shop = Revision.named("shop-1").on(apps.stream().map(App::pod).toArray(Backend.Endpoint[]::new));
        List<CompletableFuture<Reply>> replies = new ArrayList<>();

        for (int epoch = 1; epoch <= 6; epoch++) {
            var slots = owner(epoch, nodes.get(epoch % 3), nodes.get((epoch + 1) % 3), nodes.get((epoch + 2) % 3));
            route(shop.hardLimit(1, slots).alone());
            replies.addAll(times(36, () -> nodes.get(0).get("shop", "/work")));
            replies.addAll(times(2, () -> nodes.get(1).get("shop", "/work")));
            replies.addAll(times(2, () -> nodes.get(2).get("shop", "/work")));
            replies.get(replies.size() - 30).join();
        }

        assertThat(all(replies)).extracting(Reply::status).containsOnly(200);
        assertThat(apps).allSatisfy(app -> assertThat(app.mostInFlight).hasValue(1));
    }

    @Test
    void oneActivatorCanUseEverySlotAndASuccessorCountsThem() {
        var first = activator();
        var busy = activator();
        var a = app();
        var b = app();
        var shop = Revision.named("shop-1").on(a.pod(), b.pod());
        route(shop.hardLimit(1, owner(1, first, busy)).alone());
        var running = times(2, () -> busy.get("shop", "/hold"));
        await().until(() -> a.inFlight.get() == 1 && b.inFlight.get() == 1);

        var joined = activator();
        route(shop.hardLimit(1, owner(2, joined, busy)).alone());
        first.stop().join();
        var next = joined.get("shop", "/hold");
        await().until(() -> joined.load("shop-1").waiting() == 1);
        a.release();

        assertThat(next.join().body()).isEqualTo(a.name());
        b.release();
        assertThat(all(running)).extracting(Reply::status).containsOnly(200);
        assertThat(List.of(a, b)).allSatisfy(app -> assertThat(app.mostInFlight).hasValue(1));
    }

    @Test
    void inAPartitionTheLimitComesFirstAndHealingFreesTheSlot() {
        var owner = activator();
        var far = activator();
        var cut = new AtomicBoolean();
        var network = rawApp(connection -> {
            if (!cut.get()) {
                RawApp.relayTo(owner.asPeer().address().port()).run(connection);
            }
        });
        var peers = List.of(new SlotOwner.Peer(owner.id, network.pod().address()), far.asPeer());
        var app = app();
        route(Revision.named("shop-1")
                .on(app.pod())
                .hardLimit(1, new SlotOwner(1, owner.id, peers))
                .alone());
        var running = far.get("shop", "/hold");
        await().until(() -> app.inFlight.get() == 1);

        cut.set(true);
        network.dropConnections();
        await().until(() ->
                far.meters.get("sluice.activator.peer.links.down").gauge().value() == 1);
        app.release();
        running.join();
        var waiting = List.of(owner.get("shop", "/"), far.get("shop", "/"));
        await().until(() ->
                owner.load("shop-1").waiting() == 1 && far.load("shop-1").waiting() == 1);
        assertThat(app.heads).hasSize(1);

        cut.set(false);
        assertThat(all(waiting)).extracting(Reply::status).containsOnly(200);
    }

    @Test
    void theSlotsOfAnActivatorThatEndedAreFreeOnceItIsNoLongerListed() {
        var owner = activator();
        var crashing = activator();
        var app = app();
        var shop = Revision.named("shop-1").on(app.pod());
        // Cut before the stop, so that the owner hears no more than it would of a crash.
        var network = rawApp(RawApp.relayTo(owner.asPeer().address().port()));
        var peers = List.of(new SlotOwner.Peer(owner.id, network.pod().address()), crashing.asPeer());
        route(shop.hardLimit(1, new SlotOwner(1, owner.id, peers)).alone());
        crashing.connect().send("GET /hold HTTP/1.1|Host: shop||");
        await().until(() -> app.inFlight.get() == 1);

        network.close();
        crashing.stop().join();
        var next = owner.get("shop", "/");
        await().until(() -> owner.load("shop-1").waiting() == 1);
        route(shop.hardLimit(1, owner(1, owner)).alone());

        assertThat(next.join().status()).isEqualTo(200);
    }

    @Test
    void aStrangerOnThePeerPortIsShutOut() {
        var node = activator();
        try (var stranger = Wire.to(node.asPeer().address().port())) {
            assertThat(stranger.read(4 + 16)).hasSize(20);
            stranger.send(new byte[] {0, 0, 0, 43}).send(new byte[32]).send("activator-9");

            // A peer would get an empty frame as its welcome.
            assertThat(stranger.readToClose()).isEmpty();
        }
    }
}
