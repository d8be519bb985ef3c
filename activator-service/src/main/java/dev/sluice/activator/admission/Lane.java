package dev.sluice.activator.admission;

import dev.sluice.activator.slots.Holdings;
import dev.sluice.activator.slots.Slots;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.route.Backend;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One revision's pods, and the requests that wait for them in order of arrival. */
final class Lane {
    /** Longer than a peer takes to lend a slot that is free. */
    static final long LOAN_TIME = Duration.ofMillis(25).toNanos();

    private static final long BETWEEN_ALERTS = Duration.ofMillis(250).toNanos();

    final Retries retries;
    final Slots slots;
    Tally tally = new Tally();
    int streams;

    private final Roster pods = new Roster();
    private final NavigableSet<Ticket> waiting = new TreeSet<>(Comparator.comparingLong(ticket -> ticket.number));
    private final WaitingRoom.Share room;
    private final Effects effects;
    private final RandomGenerator random;
    private Backend backend;
    private long nextAlert;
    private int inFlight;
    private long countedUpTo;

    Lane(Backend backend, String self, WaitingRoom.Share room, Effects effects, RandomGenerator random, long now) {
        this.backend = backend;
        this.room = room;
        this.effects = effects;
        this.random = random;
        this.retries = new Retries(now);
        this.slots = new Slots(self, backend.id(), effects, () -> new Holdings(pods.inFlight(), pods.usable()));
    }

    Backend backend() {
        return backend;
    }

    void follow(Backend next, long now) {
        boolean podsChanged = !next.pods().equals(backend.pods());
        backend = next;
        pods.route(next.pods(), endpoint -> new PodState(this, endpoint, now));
        slots.follow(next.slots(), podsChanged, now);
        pods.routed().stream().filter(pod -> !pod.health.isIn()).forEach(this::probe);
    }

    void unroute(long now) {
        follow(new Backend(backend.id(), backend.requests(), List.of(), 0, null, null), now);
    }

    /** Binds the request to a pod, if one has room and nobody is ahead. */
    @Nullable
    PodState tryBind(Ticket ticket, long now) {
        PodState pod = waiting.isEmpty() ? freePod(now) : null;
        if (pod != null) {
            bind(ticket, pod, now);
        }
        return pod;
    }

    /** The request has its place in the waiting room already. */
    void hold(Ticket ticket, long now) {
        // A queue that empties and refills with every request must not bring a report with every request.
        if (waiting.isEmpty() && (pods.routed().isEmpty() || (now >= nextAlert && !isBorrowing()))) {
            alert(now);
        }
        ticket.heldAt = now;
        waiting.add(ticket);
    }

    @Nullable
    Ticket firstWaiting() {
        return waiting.isEmpty() ? null : waiting.first();
    }

    /** Whether a request from another lane would be next, and has a pod to hope for. */
    boolean takesSpills() {
        return waiting.isEmpty() && !pods.usable().isEmpty();
    }

    /** Moves a waiting request, which keeps its place in the waiting room. */
    void handOver(Ticket ticket, Lane other, long now) {
        waiting.remove(ticket);
        ticket.join(other);
        other.hold(ticket, now);
        other.advance(now);
        advance(now);
    }

    void stopHolding(Ticket ticket) {
        waiting.remove(ticket);
        room.add(-1, -ticket.bytes);
    }

    /** Empties the queue; the requests keep their places in the waiting room. */
    List<Ticket> takeWaiting() {
        List<Ticket> taken = List.copyOf(waiting);
        waiting.clear();
        return taken;
    }

    /** Gives out whatever room there is, oldest request first, whether it waits here or at another activator. */
    void advance(long now) {
        while (true) {
            Ticket first = waiting.isEmpty() ? null : waiting.first();
            PodState pod = first == null ? null : freePod(now);
            long ownSince = first == null || pod == null ? Long.MAX_VALUE : first.arrivedAt;
            if (slots.isOwner() && slots.lendToOlderThan(ownSince, usable -> freePodAmong(usable, now))) {
                continue;
            }
            if (pod == null) {
                slots.want(waiting.size(), now);
                if (first != null && now >= nextAlert && isBorrowing() && now - first.heldAt >= LOAN_TIME) {
                    alert(now);
                }
                return;
            }
            admitFirst(pod, now);
        }
    }

    void granted(String podName, long now) {
        PodState pod = pods.usable(podName);
        if (pod == null || waiting.isEmpty()) {
            slots.release(podName);
        } else {
            admitFirst(pod, now);
        }
    }

    void answered(Ticket ticket, PodState pod) {
        if (!ticket.answered) {
            ticket.answered = true;
            pod.unanswered--;
            pod.answers++;
            pod.health.answered();
        }
    }

    void unbind(Ticket ticket, PodState pod, long now) {
        countBusyTime(now);
        inFlight--;
        ticket.pod = null;
        pod.inFlight--;
        if (!ticket.answered) {
            pod.unanswered--;
        }
        slots.release(pod.name());
        if (pods.forgetIfDrained(pod)) {
            effects.reportNow();
        }
    }

    void eject(PodState pod, long now) {
        if (pod.health.isIn()) {
            pod.health.failed();
            slots.resync(now);
        }
        probe(pod);
    }

    void probe(PodState pod) {
        if (pod.health.startProbe()) {
            effects.probe(pod, pod.health.pauseBeforeProbe());
        }
    }

    void probed(PodState pod, Reach reach, long now) {
        boolean wasIn = pod.health.isIn();
        pod.health.probed(reach);
        if (wasIn != pod.health.isIn()) {
            slots.resync(now);
            advance(now);
        }
        if (!pod.health.isIn() && pod.isRouted()) {
            probe(pod);
        }
    }

    /** Null if there is nothing to count. */
    @Nullable
    RevisionLoad takeLoad(long now) {
        countBusyTime(now);
        List<String> failing = pods.failing();
        if (isEmpty() && failing.isEmpty()) {
            return null;
        }
        Tally taken = tally;
        tally = new Tally();
        return new RevisionLoad(
                backend.id(),
                taken.arrived,
                taken.completed,
                taken.serviceNanos / 1000,
                taken.busyNanos / 1000,
                taken.failed,
                taken.toHead.toList(),
                lackingRoom(now),
                streams,
                pods.inFlight(),
                failing,
                taken.outcomes());
    }

    boolean isEmpty() {
        return tally.isEmpty() && waiting.isEmpty() && inFlight == 0;
    }

    /** Why a request is still here. A fault's message stays out of it: that may hold an app's last words. */
    String whyWaiting() {
        String revision = "revision " + backend.id().name();
        if (pods.routed().isEmpty()) {
            Fault fault = backend.fault();
            return "No pod of " + revision + " became ready" + (fault == null ? "." : ": " + fault.reason() + ".");
        }
        return pods.usable().isEmpty()
                ? "No pod of " + revision + " accepts connections."
                : "No pod of " + revision + " had room.";
    }

    private void alert(long now) {
        nextAlert = now + BETWEEN_ALERTS;
        effects.reportNow();
    }

    /** Then every request waits a moment for its slot, however many are free. */
    private boolean isBorrowing() {
        return backend.requests().containerConcurrency() > 0
                && !slots.isOwner()
                && !pods.routed().isEmpty();
    }

    /** To the autoscaler a waiting request means too few pods, so those that only wait for a loan are left out. */
    private int lackingRoom(long now) {
        return !waiting.isEmpty() && isBorrowing() && now - waiting.first().heldAt < LOAN_TIME ? 0 : waiting.size();
    }

    private void countBusyTime(long now) {
        if (now > countedUpTo) {
            tally.busyNanos += inFlight * (now - countedUpTo);
            countedUpTo = now;
        }
    }

    private void admitFirst(PodState pod, long now) {
        Ticket ticket = waiting.first();
        stopHolding(ticket);
        bind(ticket, pod, now);
        ticket.holder.admitted(pod);
    }

    private void bind(Ticket ticket, PodState pod, long now) {
        countBusyTime(now);
        inFlight++;
        ticket.pod = pod;
        ticket.boundAt = now;
        ticket.answered = false;
        pod.inFlight++;
        pod.unanswered++;
    }

    private @Nullable PodState freePod(long now) {
        return Balancer.choose(pods.routed(), pod -> pod.health.isIn() ? load(pod, now) : Balancer.FULL, now, random);
    }

    private @Nullable String freePodAmong(Set<String> usable, long now) {
        PodState free = Balancer.choose(
                pods.routed(), pod -> usable.contains(pod.name()) ? load(pod, now) : Balancer.FULL, now, random);
        return free == null ? null : free.name();
    }

    private int load(PodState pod, long now) {
        int limit = backend.requests().containerConcurrency();
        if (limit == 0) {
            return pod.unanswered < Balancer.allowance(pod, backend.softLimit(), now) ? pod.inFlight : Balancer.FULL;
        }
        int taken = pod.inFlight + slots.lent(pod.name());
        return slots.isOwner() && taken < limit ? taken : Balancer.FULL;
    }
}
