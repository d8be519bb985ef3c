package dev.sluice.autoscaler.pods;

import static java.util.Objects.requireNonNull;

import dev.sluice.contract.Durations;
import dev.sluice.contract.pod.Fault;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A revision whose pods don't start. Demand must not multiply them, so one is tried at a time, with back-off, until
 * one becomes ready.
 */
public final class Trouble {
    /** Time for a container's own restarts, which cure an app that only came up before its sidecar. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final int CRASHES_ALLOWED = 2;
    private static final Duration LONGEST_PAUSE_WHEN_AWAITED = Duration.ofSeconds(10);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private @Nullable Fault fault;
    private int failures;
    private Instant failedAt = Instant.EPOCH;

    /** The cause, the tries that failed in a row, and when the last did. */
    public record Memory(@Nullable Fault fault, int failures, Instant failedAt) {}

    /** How much a new try matters. */
    public enum Need {
        NONE,
        /** A floor or the load calls for a pod. */
        WANTED,
        /** A request waits. */
        AWAITED
    }

    public @Nullable Fault fault() {
        return fault;
    }

    /** Finds the broken among the pods that stay, keeps at most one of them, and gives up on that one in time. */
    void examine(List<Member> staying, Duration deadline, double startSeconds, Instant now) {
        boolean oneKept = false;
        Fault unschedulable = null;
        for (Member member : staying) {
            Fault seen = member.fault();
            if (!member.isReady() && member.unreadyFor(now).compareTo(deadline) >= 0) {
                failed(missed(deadline, seen), now);
                member.dismiss(now);
            } else if (seen != null && seen.kind() == Fault.Kind.UNSCHEDULABLE) {
                // These all stay: pending pods are how a cluster learns that it must grow.
                unschedulable = seen;
            } else if (seen != null && isBroken(member, startSeconds, now)) {
                fault = seen;
                if (oneKept) {
                    member.dismiss(now);
                } else if (isHopeless(member, seen, now)) {
                    failed(seen, now);
                    member.dismiss(now);
                }
                oneKept = true;
            }
        }
        if (!oneKept && (unschedulable != null || is(Fault.Kind.UNSCHEDULABLE))) {
            fault = unschedulable;
        }
    }

    /** How many pods may be started now. */
    int allowance(List<Member> staying, Need need, Instant now) {
        if (fault == null) {
            return Integer.MAX_VALUE;
        }
        boolean tryUnderWay = staying.stream().anyMatch(member -> !member.isReady() && !member.hasServed);
        return tryUnderWay || need == Need.NONE || now.isBefore(nextTry(need)) ? 0 : 1;
    }

    public Instant nextTry(Need need) {
        boolean awaited = need == Need.AWAITED;
        Duration pause =
                Duration.ofSeconds(awaited ? 1 : 5).multipliedBy(1L << Math.min(10, Math.max(0, failures - 1)));
        Duration longest = awaited ? LONGEST_PAUSE_WHEN_AWAITED : LONGEST_PAUSE;
        return failedAt.plus(pause.compareTo(longest) < 0 ? pause : longest);
    }

    void failed(Fault cause, Instant now) {
        fault = cause;
        failures += now.equals(failedAt) ? 0 : 1;
        failedAt = now;
    }

    /** A pod of the service has gone, which may be all that a quota was waiting for. */
    public void roomFreed() {
        if (is(Fault.Kind.REFUSED)) {
            failedAt = Instant.EPOCH;
        }
    }

    void clear() {
        fault = null;
        failures = 0;
        failedAt = Instant.EPOCH;
    }

    public boolean is(Fault.Kind kind) {
        return fault != null && fault.kind() == kind;
    }

    /** One crash of a pod that has served, perhaps from overload, must not stop a scale-up. */
    private static boolean isBroken(Member member, double startSeconds, Instant now) {
        return !member.hasServed || member.unreadyFor(now).toSeconds() >= Math.max(5, 2 * startSeconds);
    }

    private static boolean isHopeless(Member member, Fault seen, Instant now) {
        int crashes = requireNonNull(member.pod).restarts() - member.restartsWhenReady;
        return !now.isBefore(requireNonNull(member.faultSince).plus(PATIENCE))
                && (seen.kind() != Fault.Kind.CRASH || crashes >= CRASHES_ALLOWED || member.hasServed);
    }

    private static Fault missed(Duration deadline, @Nullable Fault cause) {
        return new Fault(
                Fault.Kind.DEADLINE,
                "ProgressDeadlineExceeded",
                "A pod was not ready within the progress deadline of " + Durations.text(deadline) + ". "
                        + (cause == null ? "Check its readiness probe. " + Fault.HOW_TO_LISTEN : cause.message()));
    }

    public Memory memory() {
        return new Memory(fault, failures, failedAt);
    }

    public void restore(Memory memory) {
        fault = memory.fault();
        failures = memory.failures();
        failedAt = memory.failedAt();
    }
}
