package dev.sluice.autoscaler.pods;

import static java.util.Objects.requireNonNull;

import dev.sluice.autoscaler.activators.Activators;
import dev.sluice.autoscaler.demand.PodModel;
import dev.sluice.autoscaler.demand.Supply;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.pod.PodSetOrder;
import dev.sluice.contract.route.Backend;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A revision's pods. Each goes the same way: out of the routes, confirmed by every activator, empty, and only then stopped. */
public final class Roster {
    private static final int MOST_UNORDERED = 200;

    private final RevisionId revision;
    private final Activators activators;
    private final PodModel model;
    private final RandomGenerator random;
    private final Standby standby;
    private final Trouble trouble = new Trouble();
    private final Map<String, Member> members = new LinkedHashMap<>();

    private boolean foundStrangers;

    /**
     * What the runtime can't tell a restarted autoscaler about its pods.
     *
     * @param leaving pods that must go, with the time until which each may serve
     */
    public record Memory(Set<String> served, Map<String, Instant> leaving) {
        public static final Memory NONE = new Memory(Set.of(), Map.of());
    }

    public Roster(RevisionId revision, Activators activators, PodModel model, RandomGenerator random) {
        this.revision = revision;
        this.activators = activators;
        this.model = model;
        this.random = random;
        this.standby = new Standby(revision, random);
    }

    /** The pods that run or are meant to, without those on {@link #standby}. */
    public Collection<Member> members() {
        return members.values();
    }

    public Standby standby() {
        return standby;
    }

    public Trouble trouble() {
        return trouble;
    }

    /** {@code remembered} is what an earlier autoscaler knew of the pods, for one that is found after a restart. */
    public void observe(Pod pod, Memory remembered, Instant now) {
        Member member = members.get(pod.name());
        if (member == null && standby.observe(pod, now)) {
            return;
        }
        boolean newcomer = member != null && !member.hasServed;
        boolean wasFaulty = member != null && member.fault() != null;
        if (member == null) {
            member = new Member(pod.name(), pod.ready() ? pod.createdAt() : now);
            member.hasServed = remembered.served().contains(pod.name());
            member.restartsWhenReady = member.hasServed ? pod.restarts() : 0;
            member.servesUntil = remembered.leaving().get(pod.name());
            foundStrangers |= pod.ready() && !member.hasServed;
            members.put(pod.name(), member);
        }
        member.observe(pod, now);
        if (member.isReady() && newcomer && member.timesAStart) {
            model.started(Duration.between(Objects.requireNonNullElse(member.acceptedAt, member.unreadySince), now));
        }
        if (member.isReady() && (newcomer || wasFaulty)) {
            trouble.clear();
        }
        if (pod.lost()) {
            Fault fault = pod.fault();
            if (fault != null && !member.hasServed && member.drainingSince == null) {
                // A kubelet that rejects one pod will reject the next.
                trouble.failed(new Fault(Fault.Kind.CONFIG, fault.reason(), fault.message()), now);
            }
            member.dismiss(now);
        } else if (pod.endsAt() != null) {
            member.mustGoBy(pod.endsAt(), model.serviceSeconds(), now);
        }
    }

    public void gone(String name) {
        standby.gone(name);
        if (members.remove(name) != null) {
            standby.roomFreed();
        }
    }

    /** Has a pod replaced, as an eviction would. */
    public void replace(String name, Duration grace, Instant now) {
        standby.replace(name, now);
        Member member = members.get(name);
        if (member != null) {
            member.mustGoBy(now.plus(grace), model.serviceSeconds(), now);
        }
    }

    /** Gives up on pods that won't start, and counts the rest. */
    public Supply examine(Duration progressDeadline, Instant now) {

        trouble.examine(staying(), progressDeadline, model.startSeconds(), now);
        List<Member> staying = staying();
        int ready = (int) staying.stream().filter(this::isUseful).count();
        List<Duration> starting = staying.stream()
                .filter(member -> !member.isReady() && !isCrashingOrStuck(member))
                .map(member -> member.unreadyFor(now))
                .sorted(Comparator.reverseOrder())
                .toList();
        return new Supply(ready, starting, staying.size() - ready - starting.size());
    }

    /** Recalls, wakes, creates or drains pods toward {@code wanted}, and creates at most {@code room}. Returns how many then count toward it. */
    public int resize(int wanted, int room, Trouble.Need need, Instant now) {
        members.values().forEach(member -> member.doubtOrder(now));
        List<Member> staying = staying();
        if (staying.size() > wanted) {
            staying.stream()
                    .sorted(leastMissed())
                    .limit(staying.size() - (long) wanted)
                    .forEach(member -> member.drain(now));
        } else {
            grow(wanted - staying.size(), trouble.allowance(staying, need, now), room, now);
        }
        members.values().removeIf(Member::isCalledOff);
        staying = staying();
        int lacking = wanted - (int) staying.stream().filter(Member::isReady).count();
        if (lacking == 0 && wanted > 0) {
            trouble.clear();
        }
        releaseLeaving(lacking, now);
        return staying.size();
    }

    /** The pods that take requests. */
    public List<Backend.Endpoint> endpoints(Duration warmUp, Instant now) {
        return routed().map(member -> new Backend.Endpoint(
                        member.name,
                        requireNonNull(requireNonNull(member.pod).address()),
                        now.isBefore(member.readySince.plus(warmUp))))
                .toList();
    }

    public int routedPods() {
        return (int) routed().count();
    }

    /** The pods to stop now, given that the routes at {@code published} hold just the present {@link #endpoints}. */
    public List<Pod> drained(FeedPosition published, Duration drainLimit, Instant now) {
        List<Pod> toStop = new ArrayList<>(standby.toStop(now));
        for (Member member : members.values()) {
            Instant since = member.drainingSince;
            Pod pod = member.pod;
            if (since == null || pod == null) {
                continue;
            }
            FeedPosition unrouted = Objects.requireNonNullElse(member.unrouted, published);
            member.unrouted = unrouted;
            if (member.takeStop(
                    () -> pod.lost()
                            || !now.isBefore(since.plus(drainLimit))
                            || activators.haveLeft(revision, member.name, unrouted, now),
                    now)) {
                toStop.add(pod);
            }
        }
        return toStop;
    }

    public boolean isDraining() {
        return members.values().stream().anyMatch(member -> member.state() == PodState.DRAINING);
    }

    public boolean isStarting() {
        return members.values().stream().anyMatch(member -> member.state() == PodState.STARTING);
    }

    /** The names that the gateway has yet to accept. */
    public List<String> unordered(int most) {
        return members.values().stream()
                .filter(Member::needsOrder)
                .map(Member::name)
                .limit(most)
                .toList();
    }

    public void receive(PodSetOrder.@Nullable Receipt receipt, Instant now) {
        if (standby.receive(receipt, now) || receipt == null) {
            return;
        }
        if (receipt.unwakeable() != null) {
            giveUp(receipt.unwakeable().pods(), now);
        }
        for (String name : receipt.started()) {
            Member member = members.get(name);
            if (member != null) {
                member.acceptedAt = now;
            }
        }
        if (receipt.refusal() != null) {
            giveUp(unordered(Integer.MAX_VALUE), now);
            trouble.failed(receipt.refusal(), now);
        } else if (!receipt.started().isEmpty() && trouble.is(Fault.Kind.REFUSED)) {
            trouble.clear();
        }
    }

    /** A gateway that has restarted may have another runtime, which can run what the last could not. */
    public void runtimeChanged() {
        standby.runtimeChanged();
        if (trouble.is(Fault.Kind.UNSUPPORTED)) {
            trouble.clear();
        }
    }

    /** Whether ready pods were found that no memory accounts for. */
    public boolean foundStrangers() {
        return foundStrangers;
    }

    public boolean hasServed() {
        return members.values().stream().anyMatch(member -> member.hasServed);
    }

    public Memory memory() {
        Set<String> served = new TreeSet<>();
        Map<String, Instant> leaving = new TreeMap<>();
        for (Member member : members.values()) {
            Instant until = member.stopSentAt != null ? member.drainingSince : member.servesUntil;
            if (until != null) {
                leaving.put(member.name, until);
            }
            if (member.hasServed) {
                served.add(member.name);
            }
        }
        return new Memory(served, leaving);
    }

    private void giveUp(List<String> names, Instant now) {
        names.stream().map(members::get).filter(Objects::nonNull).forEach(member -> member.dismiss(now));
        members.values().removeIf(Member::isCalledOff);
    }

    private void grow(int missing, int allowance, int room, Instant now) {
        List<Member> recalled = members.values().stream()
                .filter(member -> member.state() == PodState.DRAINING && member.isReady() && member.servesUntil == null)
                .limit(missing)
                .toList();
        recalled.forEach(Member::returnToWork);
        int toStart = Math.max(0, Math.min(allowance, missing - recalled.size()));
        // A parked pod has its room already. Its quick start says nothing of how long the others take.
        List<Member> waking = standby.take(toStart, now);
        waking.forEach(member -> members.put(member.name, member));
        int toCreate = Math.min(
                Math.min(room, toStart - waking.size()),
                MOST_UNORDERED - unordered(MOST_UNORDERED).size());
        for (int pod = 0; pod < toCreate; pod++) {
            Member member = Member.newOf(revision, random, now);
            member.timesAStart = true;
            members.put(member.name, member);
        }
    }

    /** Of the pods that must go, as many serve on as ready ones are lacking, while they have time. */
    private void releaseLeaving(int lacking, Instant now) {
        int needed = lacking;
        for (Member member : members.values()) {
            if (member.servesUntil == null || member.drainingSince != null) {
                continue;
            }
            if (needed > 0 && member.isReady() && now.isBefore(member.servesUntil)) {
                needed--;
            } else {
                member.drain(now);
            }
        }
    }

    /** Broken before starting before failing before idle; among equals the newest, whose caches are coldest. */
    private Comparator<Member> leastMissed() {
        return Comparator.comparing(Member::isReady)
                .thenComparing(member -> member.fault() == null)
                .thenComparing(this::isUseful)
                .thenComparing(member -> activators.inFlight(revision, member.name))
                .thenComparing(member -> member.unreadySince, Comparator.reverseOrder());
    }

    private boolean isUseful(Member member) {
        return member.isReady() && !activators.isFailing(revision, member.name);
    }

    /** A pod that waits for a node is on its way; one with any other fault is not, unless it has served before. */
    private boolean isCrashingOrStuck(Member member) {
        Fault fault = member.fault();
        return fault != null
                && fault.kind() != Fault.Kind.UNSCHEDULABLE
                && (!member.hasServed || trouble.fault() != null);
    }

    private Stream<Member> routed() {
        return members.values().stream().filter(member -> member.isReady() && member.drainingSince == null);
    }

    private List<Member> staying() {
        return members.values().stream().filter(Member::isStaying).toList();
    }
}
