package dev.sluice.activator.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.activator.slots.SlotMessage;
import dev.sluice.contract.plan.Split;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Activators' admissions for one service, with the network, the feed and the clock in a test's hands. */
final class World {
    static final long MILLI = 1_000_000;

    final Random random;
    final List<Member> members = new ArrayList<>();
    long now;

    World(long seed) {
        random = new Random(seed);
    }

    Member join(WaitingRoom room) {
        var member = new Member("activator-" + members.size(), room);
        members.add(member);
        return member;
    }

    Member join() {
        return join(new WaitingRoom(100_000, Long.MAX_VALUE));
    }

    <T> T any(List<T> among) {
        return among.get(random.nextInt(among.size()));
    }

    /** One activator. */
    final class Member implements Effects {
        final String id;
        final Admission admission;
        final List<Request> open = new ArrayList<>();
        final Map<PodState, Long> probes = new LinkedHashMap<>();

        /** Messages on their way, by peer. A peer that is missing has no link. */
        final Map<String, Deque<SlotMessage>> links = new HashMap<>();

        int reportsAskedFor;

        private Member(String id, WaitingRoom room) {
            this.id = id;
            this.admission = new Admission(id, room, this, new Random(random.nextLong()));
        }

        Request request(String host) {
            var request = new Request(this, host);
            open.add(request);
            request.pod = admission.arrive(request.ticket);
            return request;
        }

        List<Request> inPods() {
            return open.stream().filter(request -> request.pod != null).toList();
        }

        List<Request> waiting() {
            return open.stream().filter(request -> request.pod == null).toList();
        }

        void probed(PodState pod, Reach reach) {
            probes.remove(pod);
            admission.probed(pod, reach, now);
        }

        @Override
        public boolean send(String peer, SlotMessage message) {
            return links.containsKey(peer) && links.get(peer).add(message);
        }

        @Override
        public void reportNow() {
            reportsAskedFor++;
        }

        @Override
        public void probe(PodState pod, long delayNanos) {
            assertThat(probes.put(pod, delayNanos)).as("one probe at a time").isNull();
        }
    }

    /** One client's request. */
    final class Request implements Ticket.Holder {
        final Member at;
        final Ticket ticket;
        PodState pod;
        Refusal refusal;

        private Request(Member at, String host) {
            this.at = at;
            this.ticket = new Ticket(host, false, ++now, 100, this);
        }

        void end() {
            at.open.remove(this);
            at.admission.leave(ticket, pod == null ? -1 : now, false, now);
        }

        Retries.Verdict fail(Failure failure, boolean idempotent, boolean bodyKept) {
            pod = null;
            var verdict = at.admission.failed(ticket, failure, idempotent, bodyKept, now);
            if (verdict != Retries.Verdict.RETRY) {
                end();
            }
            return verdict;
        }

        @Override
        public void admitted(PodState to) {
            assertThat(pod).as("admitted twice").isNull();
            assertThat(at.open.contains(this)).as("admitted after leaving").isTrue();
            pod = to;
        }

        @Override
        public String userKey(Split.Stickiness stickiness) {
            return null;
        }

        @Override
        public void refused(Refusal why) {
            at.open.remove(this);
            refusal = why;
        }
    }
}
