package dev.sluice.gateway.cluster.kubernetes;

import static dev.sluice.gateway.cluster.PodRuntime.STOP_GRACE;

import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A pod's deletion. Sluice stops a drained pod by deleting it with a grace of seconds, also if someone has deleted it
 * before. So the pod itself says that it has been stopped, to every replica and across restarts.
 *
 * @param deadline when its grace ends
 * @param sleeps it has the sleep in place of the drain hook
 */
record Deletion(Instant deadline, Duration grace, boolean sleeps) {
    static Optional<Deletion> of(Pod pod) {
        var meta = pod.getMetadata();
        return Optional.ofNullable(meta.getDeletionTimestamp())
                .map(deadline -> new Deletion(
                        Instant.parse(deadline),
                        Duration.ofSeconds(Objects.requireNonNullElse(meta.getDeletionGracePeriodSeconds(), 0L)),
                        sleeps(pod)));
    }

    /** The sleep would use up any grace. The kubelet cuts it short, and still leaves two seconds after SIGTERM. */
    static Duration graceOfDrained(Pod pod) {
        return sleeps(pod) ? Duration.ofSeconds(1) : STOP_GRACE;
    }

    /** When the app will be signalled at the latest. */
    Instant endsAt() {
        Instant began = deadline.minus(grace);
        return sleeps
                ? Collections.min(List.of(began.plus(PreStop.Sleep.LENGTH), deadline))
                : Collections.max(List.of(began, deadline.minus(STOP_GRACE)));
    }

    /** The pod may still take requests, and its hook must not be answered yet. */
    boolean isHeld(Instant now) {
        return !isStopped() && now.isBefore(endsAt());
    }

    /**
     * It was stopped, and is still there well past its grace. A kubelet that is already stopping a pod keeps to the
     * first grace it was given, which is as long as the request timeout.
     */
    boolean isOverdue(Instant now) {
        return isStopped() && !grace.isZero() && now.isAfter(deadline.plus(STOP_GRACE));
    }

    private boolean isStopped() {
        return grace.compareTo(STOP_GRACE) <= 0;
    }

    private static boolean sleeps(Pod pod) {
        return !Marks.annotation(pod, Marks.CAVEAT).isEmpty();
    }
}
