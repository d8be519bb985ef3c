package dev.sluice.activator.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.activator.admission.World.Member;
import dev.sluice.activator.admission.World.Request;
import dev.sluice.activator.rig.Revision;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.route.Backend;
import dev.sluice.contract.route.Route;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    static final long WARM = 60_000 * World.MILLI;

    final World world = new World(1);
    final Member activator = world.join();

    @Property(tries = 200, seed = "7")
    void reportsMatchTheTruthAndLimitsHoldWhateverHappens(@ForAll long seed) {
        var world = new World(seed);
        var room = new WaitingRoom(40, Long.MAX_VALUE);
        Member member = world.join(room);
        Set<String> routed = Set.of();
        long arrivals = 0;
        long reported = 0;
        for (int step = 0; step < 300; step++) {
            world.now += 10 * World.MILLI;
            Set<Request> boundBefore = new HashSet<>(member.inPods());
            int dice = step == 0 ? 99 : world.random.nextInt(100);
            if (dice < 50) {
                member.request(world.any(List.of("shop", "shop", "shop-1")));
                arrivals++;
            } else if (dice < 80 && !member.open.isEmpty()) {
                world.any(member.open).end();
            } else if (dice < 88 && !member.inPods().isEmpty()) {
                Request failing = world.any(member.inPods());
                boundBefore.remove(failing);
                failing.fail(world.any(List.of(Failure.values())), world.random.nextBoolean(), true);
            } else if (dice < 94 && !member.probes.isEmpty()) {
                member.probed(member.probes.keySet().iterator().next(), world.any(List.of(Reach.values())));
            } else {
                Route route =
                        some(world, "shop-1", 10).sharing(world.any(List.of(0, 30, 100)), some(world, "shop-2", 20));
                routed = route.backends().stream()
                        .flatMap(backend -> backend.pods().stream())
                        .map(Backend.Endpoint::pod)
                        .collect(Collectors.toSet());
                member.admission.follow(route, world.now);
            }

            for (Request request : member.inPods()) {
                assertThat(boundBefore.contains(request) || routed.contains(request.pod.name()))
                        .isTrue();
                assertThat(request.ticket.host.equals("shop")
                                || request.pod.address().port() < 20)
                        .isTrue();
            }
            List<RevisionLoad> loads = member.admission.takeLoads(world.now);
            Map<String, Integer> inFlight = new HashMap<>();
            loads.forEach(load -> inFlight.putAll(load.inFlight()));
            assertThat(inFlight).isEqualTo(byPod(member.inPods()));
            assertThat(inFlight.values().stream().allMatch(count -> count <= 3)).isTrue();
            assertThat(loads.stream().mapToInt(RevisionLoad::waiting).sum())
                    .isEqualTo(member.waiting().size())
                    .isEqualTo(room.requests());
            assertThat(room.bytes()).isEqualTo(100L * room.requests());
            reported += loads.stream().mapToLong(RevisionLoad::arrived).sum();
        }
        assertThat(reported).isEqualTo(arrivals);
    }

    @Property(tries = 50, seed = "7")
    void retriesRespectIdempotenceThreeTriesAndTheBudget(@ForAll long seed) {
        var world = new World(seed);
        Member member = world.join();
        member.admission.follow(Revision.named("shop-1").on(Revision.pod(1)).alone(), 0);
        int requests = 1000;
        int retries = 0;
        for (int i = 0; i < requests; i++) {
            Request request = member.request("shop");
            boolean idempotent = world.random.nextBoolean();
            boolean bodyKept = world.random.nextInt(10) > 0;
            int reached = 0;
            while (member.open.contains(request)) {
                Failure failure = world.any(List.of(Failure.values()));
                boolean again = request.fail(failure, idempotent, bodyKept) == Retries.Verdict.RETRY;
                if (failure == Failure.UNREACHED) {
                    assertThat(again).isTrue();
                } else if (again) {
                    assertThat(bodyKept && (idempotent || failure == Failure.DECLINED))
                            .isTrue();
                    assertThat(++reached).isLessThan(3);
                    retries++;
                }
                List.copyOf(member.probes.keySet()).forEach(pod -> member.probed(pod, Reach.ACCEPTED));
            }
        }
        assertThat(retries).isBetween(300, 200 + requests / 5);
    }

    @Property(tries = 100, seed = "7")
    void aFailedPodGetsNothingUntilItAcceptsAConnection(@ForAll long seed) {
        var world = new World(seed);
        Member member = world.join();
        member.admission.follow(Revision.named("shop-1").on(Revision.pod(1)).alone(), 0);
        Request request = member.request("shop");
        PodState pod = request.pod;

        request.fail(world.any(List.of(Failure.BROKEN, Failure.UNREACHED)), true, true);
        assertThat(member.probes).containsEntry(pod, 0L);
        for (int i = world.random.nextInt(100); i > 0; i--) {
            long pause = member.probes.get(pod);
            member.probed(pod, world.any(List.of(Reach.REFUSED, Reach.SILENT)));
            assertThat(request.pod).isNull();
            assertThat(member.probes.get(pod)).isBetween(pause, 500 * World.MILLI);
        }
        member.probed(pod, Reach.ACCEPTED);

        assertThat(request.pod).isSameAs(pod);
        assertThat(member.probes).isEmpty();
    }

    @Test
    void aSplitIsFollowed() {
        follow(Revision.named("shop-1")
                .on(Revision.pod(1))
                .sharing(10, Revision.named("shop-2").on(Revision.pod(2))));

        for (int i = 0; i < 10_000; i++) {
            activator.request("shop").end();
        }

        assertThat(activator.admission.takeLoads(world.now).get(0).arrived()).isBetween(900L, 1100L);
    }

    @Test
    void theFirstRequestToWaitAndTheLastToLeaveAnUnroutedPodAskForAReport() {
        follow(Revision.named("shop-1").alone());
        var requests = List.of(activator.request("shop"), activator.request("shop"));
        assertThat(activator.reportsAskedFor).isEqualTo(1);

        follow(Revision.named("shop-1").on(Revision.pod(1)).alone());
        follow(Revision.named("shop-1").on(Revision.pod(2)).alone());
        activator.reportsAskedFor = 0;
        requests.get(0).end();
        assertThat(activator.reportsAskedFor).isZero();
        requests.get(1).end();
        assertThat(activator.reportsAskedFor).isEqualTo(1);
    }

    @Test
    void aBacklogIsReleasedToANewPodGraduallyAndInOrder() {
        var shop = Revision.named("shop-1").softLimit(100);
        follow(shop.alone());
        var backlog =
                Stream.generate(() -> activator.request("shop")).limit(5000).toList();

        follow(shop.on(Revision.pod(1)).alone());
        assertThat(activator.inPods()).isEqualTo(backlog.subList(0, 8));
        activator.inPods().forEach(Request::end);
        assertThat(activator.inPods()).isEqualTo(backlog.subList(8, 24));

        activator.admission.advance(world.now + WARM);
        assertThat(activator.inPods()).hasSize(100);
    }

    @Test
    void workGoesToTheLeastBusyPodAndLessOfItToAColdOne() {
        var shop = Revision.named("shop-1");
        follow(shop.on(Revision.pod(1), Revision.pod(2)).alone());
        world.now += WARM;
        follow(shop.on(Revision.pod(1), Revision.pod(2), Revision.pod(3)).alone());

        IntStream.range(0, 45).forEach(i -> activator.request("shop"));
        assertThat(byPod(activator.inPods()).get("pod-3")).isBetween(4, 6);

        world.now += WARM;
        IntStream.range(0, 45).forEach(i -> activator.request("shop"));
        assertThat(byPod(activator.inPods()).values()).containsOnly(30);
    }

    @Test
    void aPodThatStopsWarmingIsStillTheSamePod() {
        var shop = Revision.named("shop-1").softLimit(1);
        var warm = Revision.pod(1);
        follow(shop.on(new Backend.Endpoint(warm.pod(), warm.address(), true)).alone());
        activator.request("shop");

        follow(shop.on(warm).alone());

        assertThat(activator.request("shop").pod).isNull();
    }

    @Test
    void busyTimeCountsRequestsThatHaveNotEnded() {
        follow(Revision.named("shop-1").on(Revision.pod(1)).alone());
        activator.request("shop");
        activator.request("shop");

        activator.admission.takeLoads(World.MILLI);

        assertThat(activator.admission.takeLoads(501 * World.MILLI).get(0).busyMicros())
                .isEqualTo(1_000_000);
    }

    @Test
    void aPostNeverTakesTheConnectionThatFindsOutAnIdleTimeout() {
        var keepAlive = new KeepAlive();
        assertThat(keepAlive.allows(2000 * World.MILLI, true)).isTrue();
        assertThat(keepAlive.allows(2000 * World.MILLI, false)).isFalse();

        keepAlive.podClosedAfter(200 * World.MILLI);

        assertThat(keepAlive.allows(195 * World.MILLI, false)).isFalse();
        assertThat(keepAlive.allows(50 * World.MILLI, false)).isTrue();
    }

    @Test
    void onlyTheTimeoutsThatAreSetApply() {
        var rules = Revision.named("shop-1")
                .timeoutsMillis(3_600_000, 0, 0)
                .backend()
                .requests();
        long minute = 60_000 * World.MILLI;

        assertThat(Timeouts.passed(rules, Timeouts.Stage.UNANSWERED, 50 * minute, 50 * minute))
                .isNull();
        assertThat(Timeouts.passed(rules, Timeouts.Stage.RESPONDING, 61 * minute, 0)
                        .cause())
                .isEqualTo(Cause.REQUEST_TIMEOUT);
        assertThat(Timeouts.passed(rules, Timeouts.Stage.UPGRADED, 600 * minute, 600 * minute))
                .isNull();
    }

    private void follow(Route route) {
        activator.admission.follow(route, world.now);
    }

    private static Revision some(World world, String name, int firstPort) {
        return Revision.named(name)
                .softLimit(3)
                .on(IntStream.range(firstPort, firstPort + 3)
                        .filter(port -> world.random.nextBoolean())
                        .mapToObj(Revision::pod)
                        .toArray(Backend.Endpoint[]::new));
    }

    private static Map<String, Integer> byPod(List<Request> requests) {
        return requests.stream().collect(Collectors.toMap(request -> request.pod.name(), request -> 1, Integer::sum));
    }
}
