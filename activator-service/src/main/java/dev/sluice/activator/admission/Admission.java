package dev.sluice.activator.admission;

import static java.util.Objects.requireNonNull;

import dev.sluice.activator.slots.SlotMessage;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.plan.Split;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.route.Backend;
import dev.sluice.contract.route.Route;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One service's requests, from arrival to their end. A waiting request belongs to its host, not to a revision: it is
 * placed anew whenever the route changes.
 */
public final class Admission {
    private static final Refusal QUEUE_FULL =
            Cause.QUEUE_FULL.because("Too many requests are already waiting for this service.");

    private final Repeaters repeaters = new Repeaters();
    private final String self;
    private final WaitingRoom.Share room;
    private final Effects effects;
    private final RandomGenerator random;
    private final Map<RevisionId, Lane> lanes = new LinkedHashMap<>();
    private Set<RevisionId> routed = Set.of();
    private Splits splits = new Splits(List.of(), Map.of());
    private int salt;
    private long arrivals;

    /** @param self this activator's id */
    public Admission(String self, WaitingRoom room, Effects effects, RandomGenerator random) {
        this.self = self;
        this.room = room.new Share();
        this.effects = effects;
        this.random = random;
    }

    public void follow(Route route, long now) {
        salt = route.service().toString().hashCode();
        Map<String, Lane> byName = new HashMap<>();
        routed = route.backends().stream().map(Backend::id).collect(Collectors.toSet());
        for (Backend backend : route.backends()) {
            Lane lane = lanes.computeIfAbsent(backend.id(), id -> new Lane(backend, self, room, effects, random, now));
            lane.follow(backend, now);
            byName.put(backend.id().name(), lane);
        }
        splits = new Splits(route.splits(), byName);
        List<Ticket> waiting = new ArrayList<>();
        lanes.forEach((id, lane) -> {
            waiting.addAll(lane.takeWaiting());
            if (!routed.contains(id)) {
                lane.unroute(now);
            }
        });
        waiting.forEach(ticket -> holdAgain(ticket, now));
        advance(now);
        forgetUnrouted();
    }

    /** The pod, if one is free at once. Otherwise the ticket's holder hears later. */
    public @Nullable PodState arrive(Ticket ticket) {
        long now = ticket.arrivedAt;
        ticket.number = arrivals++;
        draw(ticket);
        Lane lane = splits.laneOf(ticket);
        if (lane == null) {
            ticket.holder.refused(Refusal.UNKNOWN_HOST);
            return null;
        }
        ticket.join(lane);
        lane.tally.arrived++;
        lane.retries.requestArrived();
        PodState pod = lane.tryBind(ticket, now);
        if (pod == null) {
            Refusal hopeless = hopeless(lane.backend());
            if (hopeless == null && room.tryAdd(1, ticket.bytes)) {
                lane.hold(ticket, now);
                lane.advance(now);
            } else {
                refuse(ticket, hopeless == null ? QUEUE_FULL : hopeless, now);
            }
        }
        return pod;
    }

    /** More of a request's body has been read before it could be sent. */
    public void grew(Ticket ticket, int bytes, long now) {
        Lane lane = ticket.lane;
        if (lane == null || ticket.pod != null || room.tryAdd(0, bytes)) {
            ticket.bytes += bytes;
        } else {
            lane.stopHolding(ticket);
            refuse(ticket, QUEUE_FULL, now);
        }
    }

    /** The response has begun and goes on, so the request no longer counts against the soft limit. */
    public void answered(Ticket ticket, long now) {
        PodState pod = ticket.pod;
        if (pod != null) {
            pod.lane.answered(ticket, pod);
            pod.lane.advance(now);
        }
    }

    /** A stream is evidence for a verdict once it is open, and again only if it fails. */
    public void becameStream(Ticket ticket, long headAt, long now) {
        if (ticket.pod != null && !ticket.stream) {
            ticket.stream = true;
            ticket.pod.lane.streams++;
            countTry(ticket, ticket.pod, false, headAt, now);
        }
    }

    /** After {@code RETRY} the request waits again, ahead of later ones. After any other verdict it must leave. */
    public Retries.Verdict failed(Ticket ticket, Failure failure, boolean idempotent, boolean bodyKept, long now) {
        PodState pod = requireNonNull(ticket.pod);
        Lane lane = pod.lane;
        if (failure == Failure.UNREACHED || failure == Failure.BROKEN) {
            lane.eject(pod, now);
        }
        if (failure != Failure.UNREACHED) {
            ticket.tries++;
        }
        Retries.Verdict verdict = lane.retries.judge(failure, idempotent, bodyKept, ticket.tries, now);
        if (verdict == Retries.Verdict.RETRY) {
            if (failure == Failure.BROKEN || failure == Failure.RESET) {
                countTry(ticket, pod, true, now, now);
            }
            lane.unbind(ticket, pod, now);
            room.add(1, ticket.bytes);
            holdAgain(ticket, now);
            advance(now);
        }
        return verdict;
    }

    /**
     * Ends a request, wherever it is. Does nothing for one that has been refused.
     *
     * @param headAt when its response began; negative if it never did
     */
    public void leave(Ticket ticket, long headAt, boolean failed, long now) {
        Lane lane = ticket.lane;
        PodState pod = ticket.pod;
        if (lane == null) {
            return;
        }
        if (pod == null) {
            lane.stopHolding(ticket);
        } else {
            if (headAt >= 0) {
                lane.answered(ticket, pod);
            }
            if (ticket.stream) {
                lane.streams--;
            } else {
                lane.tally.completed++;
                lane.tally.serviceNanos += Math.max(0, now - ticket.boundAt);
            }
            if (failed || !ticket.stream) {
                countTry(ticket, pod, failed, headAt >= 0 ? headAt : now, now);
            }
            lane.unbind(ticket, pod, now);
        }
        ticket.lane = null;
        lane.tally.ended((headAt >= 0 ? headAt : now) - ticket.arrivedAt, failed);
        lane.advance(now);
        spill(now);
    }

    public String whyWaiting(Ticket ticket) {
        return ticket.lane == null ? "" : ticket.lane.whyWaiting();
    }

    /** Something suggests that the pod is gone. It stays in rotation unless a probe agrees. */
    public void suspect(PodState pod) {
        pod.lane.probe(pod);
    }

    public void probed(PodState pod, Reach reach, long now) {
        pod.lane.probed(pod, reach, now);
    }

    public void receive(String peer, SlotMessage message, long now) {
        Lane lane = lanes.get(message.revision());
        if (lane != null) {
            String granted = lane.slots.receive(peer, message, now);
            if (granted != null) {
                lane.granted(granted, now);
            }
            lane.advance(now);
        }
    }

    /** Messages to this peer may have been lost, and get through again. */
    public void linkRestored(String peer, long now) {
        lanes.values().forEach(lane -> lane.slots.linkRestored(peer, now));
        advance(now);
    }

    /** Time alone makes room in a new pod. */
    public void advance(long now) {
        lanes.values().forEach(lane -> lane.advance(now));
        spill(now);
    }

    /** The loads since the last call, of the revisions that have any. */
    public List<RevisionLoad> takeLoads(long now) {
        List<RevisionLoad> loads = new ArrayList<>();
        for (Lane lane : lanes.values()) {
            RevisionLoad load = lane.takeLoad(now);
            if (load != null) {
                loads.add(load);
            }
        }
        forgetUnrouted();
        return loads;
    }

    /** No revision is routed, and none has requests left. */
    public boolean isVacant() {
        return lanes.isEmpty();
    }

    private void draw(Ticket ticket) {
        Split.Stickiness stickiness = splits.stickinessOf(ticket);
        String key = stickiness == null ? null : ticket.holder.userKey(stickiness);
        if (key == null) {
            ticket.draw = random.nextInt(100);
            return;
        }
        // Fibonacci hashing. The salt keeps one user from meeting every service's canary first.
        ticket.sticky = true;
        ticket.user = key.hashCode() + salt;
        ticket.draw = (int) (((ticket.user * 0x9E3779B97F4A7C15L) >>> 32) * 100 / (1L << 32));
    }

    private void countTry(Ticket ticket, PodState pod, boolean failed, long answeredAt, long now) {
        if (!ticket.sticky || repeaters.counts(ticket.user, failed, now)) {
            pod.lane.tally.tried(pod, answeredAt - ticket.boundAt, failed);
        }
    }

    private void spill(long now) {
        if (!splits.spills()) {
            return;
        }
        for (Lane lane : lanes.values()) {
            for (Ticket first = lane.firstWaiting();
                    first != null && now - first.heldAt >= Lane.LOAN_TIME;
                    first = lane.firstWaiting()) {
                Lane other = splits.alternativeFor(first);
                if (other == null || !other.takesSpills()) {
                    break;
                }
                lane.handOver(first, other, now);
            }
        }
    }

    private void forgetUnrouted() {
        lanes.values().removeIf(lane -> !routed.contains(lane.backend().id()) && lane.isEmpty());
    }

    private void holdAgain(Ticket ticket, long now) {
        Lane lane = splits.laneOf(ticket);
        Refusal refusal = Refusal.UNKNOWN_HOST;
        if (lane != null) {
            ticket.join(lane);
            refusal = hopeless(lane.backend());
            if (refusal == null) {
                lane.hold(ticket, now);
                return;
            }
        }
        room.add(-1, -ticket.bytes);
        refuse(ticket, refusal, now);
    }

    private static void refuse(Ticket ticket, Refusal refusal, long now) {
        requireNonNull(ticket.lane)
                .tally
                .ended(now - ticket.arrivedAt, refusal.cause().status() >= 500);
        ticket.lane = null;
        ticket.holder.refused(refusal);
    }

    private static @Nullable Refusal hopeless(Backend backend) {
        Fault fault = backend.fault();
        return fault != null
                        && fault.kind() == Fault.Kind.UNSUPPORTED
                        && backend.pods().isEmpty()
                ? Cause.REVISION_UNSUPPORTED.because(
                        "Revision " + backend.id().name() + " can't run here: " + fault.message())
                : null;
    }
}
