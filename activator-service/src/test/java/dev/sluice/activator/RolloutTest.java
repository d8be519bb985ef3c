package dev.sluice.activator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.activator.rig.App;
import dev.sluice.activator.rig.Node;
import dev.sluice.activator.rig.Reply;
import dev.sluice.activator.rig.Revision;
import dev.sluice.activator.rig.Rig;
import dev.sluice.contract.plan.Split;
import dev.sluice.contract.route.Backend;
import dev.sluice.contract.route.Route;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What an activator does for a rollout: outcomes, spilling and stickiness. */
class RolloutTest extends Rig {
    static final Split.Stickiness BY_HEADER = new Split.Stickiness(Split.Carrier.HEADER, "X-User");

    final App stable = app();
    final App canary = app();

    @Test
    void aFailureThatARetryHidIsEvidenceAndAWarmingPodsLatencyIsNot() {
        var node = activator();
        var reached = new CompletableFuture<String>();
        var cut = new CompletableFuture<Void>();
        var cutting = rawApp(wire -> {
            reached.complete(wire.readHead());
            cut.join();
        });
        var warming = new Backend.Endpoint("young", canary.pod().address(), true);
        route(Revision.named("shop-1").on(cutting.pod()).alone());
        var reply = node.get("shop", "/");
        reached.join();
        route(Revision.named("shop-1").on(warming).alone());
        cut.complete(null);

        assertThat(reply.join().status()).isEqualTo(200);
        await().until(() -> node.total(load -> load.outcomes().tries()) == 2);
        assertThat(node.total(load -> load.outcomes().failures())).isEqualTo(1);
        assertThat(node.total(load -> load.failed())).isZero();
        assertThat(node.total(load -> load.outcomes().latencies().size())).isZero();
    }

    @Test
    void aRequestThatFindsNoRoomSpillsOnlyInTheDirectionThatTheSplitAllows() {
        var node = activator();
        route(split(50, "shop-1", null, Revision.named("shop-2")));
        assertThat(all(times(40, () -> node.get("shop", "/"))))
                .extracting(Reply::body)
                .containsOnly(stable.name());

        var shares = List.of(new Split.Share("shop-1", 50), new Split.Share("shop-2", 50, "shop-1"));
        var backends = List.of(
                Revision.named("shop-1").backend(),
                Revision.named("shop-2").on(canary.pod()).backend());
        route(new Route(
                backends.get(0).id().service(), List.of(new Split(List.of("shop"), List.of(), shares)), backends));
        var replies = times(40, () -> node.get("shop", "/"));
        await().until(() -> node.held() > 0 && node.held() + canary.heads.size() == 40);
        int held = node.held();

        route(split(50, "shop-1", null, Revision.named("shop-2").on(canary.pod())));
        assertThat(all(replies))
                .filteredOn(reply -> reply.body().equals(stable.name()))
                .hasSize(held);
    }

    @Test
    void aUserStaysWithOneRevisionAtEveryActivatorAndNeverMovesBack() {
        List<Node> nodes = List.of(activator(), activator());
        List<Integer> onCanary = List.of();
        for (int percent : new int[] {10, 50}) {
            route(split(percent, null, BY_HEADER, Revision.named("shop-2").on(canary.pod())));
            List<Integer> now = usersOnCanary(nodes.get(0));

            assertThat(usersOnCanary(nodes.get(1))).isEqualTo(now);
            assertThat(now).containsAll(onCanary).hasSizeBetween(2 * percent - 15, 2 * percent + 15);
            onCanary = now;
        }
    }

    @Test
    void aUserWithoutTheCookieIsGivenTheOneThatTheyWereRoutedBy() {
        var node = activator();
        route(split(
                50,
                null,
                new Split.Stickiness(Split.Carrier.COOKIE, "side"),
                Revision.named("shop-2").on(canary.pod())));
        var wire = node.connect();
        for (int user = 0; user < 20; user++) {
            Reply first = wire.send("GET / HTTP/1.1|Host: shop||").readReply();
            String cookie = first.headers().get("Set-Cookie").split(";")[0];
            Reply second = wire.send("GET / HTTP/1.1|Host: shop|Cookie: a=b; " + cookie + "||")
                    .readReply();

            assertThat(second.body()).isEqualTo(first.body());
            assertThat(second.headers().get("Set-Cookie")).isNull();
        }
    }

    @Test
    void oneFailingUsersRetriesAreOnePieceOfEvidence() {
        var node = activator();
        route(split(50, null, BY_HEADER, Revision.named("shop-2").on(canary.pod())));
        var wire = node.connect();
        for (int again = 0; again < 5; again++) {
            assertThat(wire.send("GET /fail HTTP/1.1|Host: shop|X-User: unlucky||")
                            .readReply()
                            .status())
                    .isEqualTo(500);
        }

        await().until(() -> node.total(load -> load.failed()) == 5);
        assertThat(node.total(load -> load.outcomes().failures())).isEqualTo(1);
    }

    List<Integer> usersOnCanary(Node node) {
        var wire = node.connect();
        return IntStream.range(0, 200)
                .filter(user -> wire.send("GET / HTTP/1.1|Host: shop|X-User: user-" + user + "||")
                        .readReply()
                        .body()
                        .equals(canary.name()))
                .boxed()
                .toList();
    }

    Route split(int canaryPercent, String canarySpillsTo, Split.Stickiness stickiness, Revision second) {
        var shares = List.of(
                new Split.Share("shop-1", 100 - canaryPercent),
                new Split.Share("shop-2", canaryPercent, canarySpillsTo));
        Backend first = Revision.named("shop-1").on(stable.pod()).backend();
        return new Route(
                first.id().service(),
                List.of(new Split(List.of("shop"), List.of(), shares, stickiness)),
                List.of(first, second.backend()));
    }
}
