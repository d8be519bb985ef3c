package dev.sluice.activator.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.activator.admission.World.Member;
import dev.sluice.activator.admission.World.Request;
import dev.sluice.activator.rig.Revision;
import dev.sluice.activator.slots.SlotMessage;
import dev.sluice.contract.route.Backend;
import dev.sluice.contract.route.Route;
import dev.sluice.contract.route.SlotOwner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Hard limits through joins, crashes, changes of owner and of pods, lost links and late feeds. */
class SlotsTest {
    @Property(tries = 300, seed = "7")
    void noPodEverHasMoreThanItsLimitAndAfterHealingNobodyWaitsWhileASlotIsFree(@ForAll long seed) {
        var cluster = new Cluster(seed);
        for (int step = 0; step < 600; step++) {
            cluster.step();
            cluster.checkLimit();
        }

        cluster.heal();
        while (cluster.live.stream().anyMatch(member -> !member.open.isEmpty())) {
            cluster.checkLimit();
            if (cluster.live.stream().anyMatch(member -> !member.waiting().isEmpty())) {
                Map<String, Integer> inFlight = cluster.inFlight();
                assertThat(cluster.pods).allMatch(pod -> inFlight.getOrDefault(pod.pod(), 0) == cluster.limit);
            }
            cluster.live.forEach(member -> member.inPods().forEach(Request::end));
            cluster.deliverAll();
        }
    }

    @Test
    void requestsAreServedInTheOrderOfTheirArrivalWhereverTheyWait() {
        var cluster = new Cluster(1);
        cluster.limit = 1;
        cluster.pods = List.of(Revision.pod(1));
        cluster.publish();
        cluster.heal();
        List<Request> requests = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            requests.add(cluster.world.any(cluster.live).request("shop"));
            cluster.deliverAll();
        }

        for (Request next : requests) {
            assertThat(next.pod).isNotNull();
            next.end();
            cluster.deliverAll();
        }
    }

    private static final class Cluster {
        final World world;
        final List<Member> live = new ArrayList<>();
        final List<Member> listed = new ArrayList<>();
        final List<Route> feed = new ArrayList<>();
        final Map<Member, Integer> heard = new HashMap<>();
        List<Backend.Endpoint> pods = List.of(Revision.pod(1), Revision.pod(2));
        Member owner;
        long epoch;
        int limit;

        Cluster(long seed) {
            world = new World(seed);
            limit = 1 + world.random.nextInt(2);
            for (int i = 0; i < 3; i++) {
                join();
            }
        }

        void step() {
            world.now += World.MILLI;
            Member member = world.any(live);
            Member other = world.any(live);
            int dice = world.random.nextInt(100);
            if (dice < 12) {
                if (heard.get(member) >= 0) {
                    member.request("shop");
                }
            } else if (dice < 22) {
                ifAny(member.inPods(), Request::end);
            } else if (dice < 24) {
                ifAny(member.waiting(), Request::end);
            } else if (dice < 26) {
                ifAny(member.inPods(), request -> request.fail(Failure.BROKEN, true, true));
            } else if (dice < 30) {
                ifAny(
                        List.copyOf(member.probes.keySet()),
                        pod -> member.probed(pod, world.any(List.of(Reach.values()))));
            } else if (dice < 74) {
                deliver(member, other);
            } else if (dice < 82) {
                connect(member, other);
            } else if (dice < 84) {
                member.links.remove(other.id);
            } else if (dice < 86) {
                // Lost on the wire, while the sender still takes the link for good.
                member.links.computeIfPresent(other.id, (peer, lost) -> new Severed());
            } else if (dice < 97) {
                hear(member, heard.get(member) + 1 + world.random.nextInt(2));
            } else {
                changeSomething(member);
            }
        }

        void changeSomething(Member member) {
            switch (world.random.nextInt(5)) {
                case 0 -> join();
                case 1 -> live.removeIf(candidate -> candidate == member && live.size() > 1);
                case 2 -> listed.retainAll(live);
                case 3 -> {
                    owner = member;
                    epoch++;
                }
                default ->
                    pods = IntStream.rangeClosed(1, 3)
                            .filter(port -> world.random.nextBoolean())
                            .mapToObj(Revision::pod)
                            .toList();
            }
            publish();
        }

        void join() {
            Member member = world.join();
            live.add(member);
            listed.add(member);
            heard.put(member, -1);
            publish();
        }

        void publish() {
            if (!listed.contains(owner)) {
                owner = world.any(listed);
                epoch++;
            }
            var peers = listed.stream()
                    .map(member -> new SlotOwner.Peer(member.id, null))
                    .toList();
            feed.add(Revision.named("shop-1")
                    .on(pods.toArray(Backend.Endpoint[]::new))
                    .hardLimit(limit, pods.isEmpty() ? null : new SlotOwner(epoch, owner.id, peers))
                    .alone());
        }

        /** A first update is a snapshot of the present. Later ones may lag, and skip versions. */
        void hear(Member member, int version) {
            int next = heard.get(member) < 0 ? feed.size() - 1 : Math.min(version, feed.size() - 1);
            if (heard.put(member, next) != next) {
                member.admission.follow(feed.get(next), world.now);
            }
        }

        void connect(Member from, Member to) {
            if (from != to && (!from.links.containsKey(to.id) || from.links.get(to.id) instanceof Severed)) {
                from.links.put(to.id, new ArrayDeque<>());
                from.admission.linkRestored(to.id, world.now);
            }
        }

        boolean deliver(Member from, Member to) {
            Deque<SlotMessage> link = from.links.get(to.id);
            if (link == null || link instanceof Severed || link.isEmpty()) {
                return false;
            }
            to.admission.receive(from.id, link.remove(), ++world.now);
            return true;
        }

        void deliverAll() {
            for (boolean moved = true; moved; ) {
                moved = false;
                for (Member from : live) {
                    for (Member to : live) {
                        moved |= deliver(from, to);
                    }
                }
            }
        }

        void heal() {
            listed.retainAll(live);
            pods = pods.isEmpty() ? List.of(Revision.pod(1)) : pods;
            publish();
            for (Member member : live) {
                hear(member, feed.size());
                List.copyOf(member.probes.keySet()).forEach(pod -> member.probed(pod, Reach.ACCEPTED));
                live.forEach(other -> connect(member, other));
            }
            deliverAll();
        }

        Map<String, Integer> inFlight() {
            return live.stream()
                    .flatMap(member -> member.inPods().stream())
                    .collect(Collectors.toMap(request -> request.pod.name(), request -> 1, Integer::sum));
        }

        void checkLimit() {
            assertThat(inFlight().values().stream().max(Integer::compare).orElse(0))
                    .isLessThanOrEqualTo(limit);
        }

        <T> void ifAny(List<T> among, Consumer<T> action) {
            if (!among.isEmpty()) {
                action.accept(world.any(among));
            }
        }
    }

    private static final class Severed extends ArrayDeque<SlotMessage> {}
}
