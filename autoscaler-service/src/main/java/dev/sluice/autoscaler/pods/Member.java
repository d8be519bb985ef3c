package dev.sluice.autoscaler.pods;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One pod in a {@link Roster} or on {@link Standby}, from the choice of its name until it is gone. */
public final class Member {
    private static final Duration SHORTEST_DRAIN = Duration.ofSeconds(5);

    /** The characters of Kubernetes' own generated names, which spell no words. */
    private static final String NAME_CHARACTERS = "bcdfghjklmnpqrstvwxz2456789";

    private static final Duration UNSEEN_LIMIT = Duration.ofSeconds(15);
    private static final Duration REPEAT_STOP = Duration.ofSeconds(2);

    final String name;

    boolean onStandby;

    /** Null from the order until the runtime reports the pod. */
    @Nullable
    Pod pod;

    /** When the gateway said that it has created or woken the pod. */
    @Nullable
    Instant acceptedAt;

    /** Since its creation, or since it was last ready. */
    Instant unreadySince;

    Instant readySince;
    boolean hasServed;

    /** It was ordered by this process and has had no fault, so the time that it takes is a start's. */
    boolean timesAStart;

    int restartsWhenReady;

    @Nullable
    Instant faultSince;

    /** Set for a pod that must go whatever the load: until when it may serve on. */
    @Nullable
    Instant servesUntil;

    @Nullable
    Instant drainingSince;

    /** The first routes that leave the draining pod out. */
    @Nullable
    FeedPosition unrouted;

    @Nullable
    Instant stopSentAt;

    Member(String name, Instant createdAt) {
        this.name = name;
        this.unreadySince = createdAt;
        this.readySince = createdAt;
    }

    static Member newOf(RevisionId revision, RandomGenerator random, Instant now) {
        var name = new StringBuilder(revision.name()).append("-deployment-");
        random.ints(8, 0, NAME_CHARACTERS.length()).forEach(index -> name.append(NAME_CHARACTERS.charAt(index)));
        return new Member(name.toString(), now);
    }

    public String name() {
        return name;
    }

    public @Nullable Pod pod() {
        return pod;
    }

    public PodState state() {
        if (stopSentAt != null) {
            return PodState.STOPPING;
        }
        if (drainingSince != null) {
            return PodState.DRAINING;
        }
        if (onStandby) {
            return pod != null && pod.address() != null ? PodState.PARKED : PodState.PARKING;
        }
        if (isReady()) {
            return servesUntil == null ? PodState.SERVING : PodState.LEAVING;
        }
        if (fault() != null) {
            return PodState.BROKEN;
        }
        return hasServed ? PodState.UNREADY : PodState.STARTING;
    }

    void observe(Pod seen, Instant now) {
        if (isReady() && !seen.ready()) {
            unreadySince = now;
        }
        if (pod != null && !isReady() && seen.ready()) {
            readySince = now;
        }
        pod = seen;
        if (isReady()) {
            hasServed = true;
            restartsWhenReady = seen.restarts();
        }
        timesAStart &= fault() == null;
        faultSince = fault() == null ? null : Objects.requireNonNullElse(faultSince, now);
    }

    /** Sets the pod's end, or brings it forward, and leaves time before it to finish even slow requests. */
    void mustGoBy(Instant end, double serviceSeconds, Instant now) {
        Duration margin = SHORTEST_DRAIN.plusMillis((long) (10_000 * serviceSeconds));
        Duration half = Duration.between(now, end).dividedBy(2);
        Instant until = end.minus(margin.compareTo(half) < 0 ? margin : half);
        if (servesUntil == null || until.isBefore(servesUntil)) {
            servesUntil = until;
        }
    }

    /** Takes the pod out of the routes, with no way back. */
    void dismiss(Instant now) {
        servesUntil = now;
        drain(now);
    }

    void drain(Instant now) {
        drainingSince = Objects.requireNonNullElse(drainingSince, now);
    }

    void returnToWork() {
        drainingSince = null;
        unrouted = null;
    }

    /** Whether the gateway has yet to accept an order to create or to wake it. */
    boolean needsOrder() {
        return acceptedAt == null && (pod == null || (pod.parkedWith() != null && !onStandby && isStaying()));
    }

    /** An order that was accepted and shows no effect is repeated, by the same name in case it had one. */
    void doubtOrder(Instant now) {
        if (acceptedAt != null
                && (pod == null || pod.parkedWith() != null)
                && now.isAfter(acceptedAt.plus(UNSEEN_LIMIT))) {
            acceptedAt = null;
        }
    }

    /** Whether it was given up before anything was created for it. */
    boolean isCalledOff() {
        return pod == null && acceptedAt == null && !isStaying();
    }

    /** Whether to tell the gateway to stop it now: once it has {@code drained}, and again while it is still there. */
    boolean takeStop(BooleanSupplier drained, Instant now) {
        boolean due = stopSentAt != null ? !now.isBefore(stopSentAt.plus(REPEAT_STOP)) : drained.getAsBoolean();
        if (due) {
            stopSentAt = now;
        }
        return due;
    }

    boolean isReady() {
        return pod != null && pod.ready() && !pod.lost() && pod.address() != null;
    }

    /** Whether it counts toward the wanted number. */
    boolean isStaying() {
        return servesUntil == null && drainingSince == null;
    }

    @Nullable
    Fault fault() {
        return pod == null || isReady() ? null : pod.fault();
    }

    Duration unreadyFor(Instant now) {
        return Duration.between(unreadySince, now);
    }
}
