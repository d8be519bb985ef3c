package dev.sluice.gateway.cluster.probe;

import static java.util.Objects.requireNonNull;

import dev.sluice.contract.Decision;
import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * When to probe a pod ahead of its kubelet, and for how long to believe the answer. An immutable state for one pod.
 *
 * @param runningSince when its containers were first seen running, which is never before they started
 * @param attempts by container
 * @param readyUntil it was found ready, and by this time the kubelet will have had its say
 */
@Decision
public record EagerProbing(
        Sighting seen,
        Instant runningSince,
        Map<String, Attempts> attempts,
        @Nullable Instant readyUntil) {

    /** How long a kubelet may take to tell the API server, and the API server to tell the gateway. */
    private static final Duration REPORTING_LAG = Duration.ofSeconds(3);

    /** With no request waiting, knocking more often only takes CPU from the pods that are starting. */
    private static final Duration UNAWAITED_PAUSE = Duration.ofMillis(100);

    /** What to do next. */
    public sealed interface Step {}

    public record Send(String run, String container, String ip, Probe probe) implements Step {}

    /** Ask again at this time. */
    public record Wait(Instant until, Why why) implements Step {}

    public enum Why {
        INITIAL_DELAY,
        BACKING_OFF,
        KUBELET_HAS_YET_TO_CONFIRM
    }

    /** Send nothing until the pod or the demand for it changes. */
    public enum Leave implements Step {
        READY,
        NOT_RUNNING,
        ENDING,
        READINESS_GATE,
        STARTUP_PROBE,
        ONLY_THE_KUBELET_CAN_TELL,
        NO_REQUEST_WAITS
    }

    public static EagerProbing of(Sighting seen, Instant now) {
        return new EagerProbing(seen, now, Map.of(), null);
    }

    public EagerProbing seeing(Sighting next, Instant now) {
        if (!next.run().equals(seen.run()) || !seen.isRunning() || !next.isRunning()) {
            return of(next, now);
        }
        boolean kubeletSpoke = next.pod().ready() || !next.gatesOpen();
        return kubeletSpoke
                ? new EagerProbing(next, runningSince, Map.of(), null)
                : new EagerProbing(next, runningSince, attempts, readyUntil).concluded(now);
    }

    public EagerProbing after(Send sent, Outcome outcome, Instant now) {
        if (!sent.run().equals(seen.run()) || obstacle() != null) {
            return this;
        }
        Map<String, Attempts> updated = new HashMap<>(attempts);
        updated.put(sent.container(), attemptsOf(sent.container()).and(outcome, now));
        return new EagerProbing(seen, runningSince, Map.copyOf(updated), readyUntil).concluded(now);
    }

    /** The pod as the feed shows it. */
    public Pod pod(Instant now) {
        Pod pod = seen.pod();
        if (readyUntil == null || !now.isBefore(readyUntil)) {
            return pod;
        }
        return new Pod(
                pod.revision(),
                pod.name(),
                pod.uid(),
                pod.createdAt(),
                pod.address(),
                true,
                pod.restarts(),
                pod.endsAt(),
                pod.lost(),
                null,
                pod.imageIds(),
                pod.caveat(),
                pod.parkedWith());
    }

    public Step next(boolean awaited, Instant now) {
        if (readyUntil != null && now.isBefore(readyUntil)) {
            return new Wait(readyUntil, Why.KUBELET_HAS_YET_TO_CONFIRM);
        }
        Leave obstacle = obstacle();
        if (obstacle != null) {
            return obstacle;
        }
        Sighting.Container container = unproven().get(0);
        Probe probe = requireNonNull(container.readiness());
        // Counted from the container's own start, however late the gateway heard of it.
        Instant opens = Collections.min(List.of(requireNonNull(container.startedBy()), runningSince))
                .plus(probe.initialDelay());
        Attempts tried = attemptsOf(container.name());
        Duration pause = tried.pause(opens);
        // With no period, haste is the user's own schedule, for as long as it is any quicker than the kubelet's.
        boolean hasty = readyUntil == null
                && unready().stream()
                        .allMatch(each -> requireNonNull(each.readiness()).asSoonAsPossible())
                && pause.compareTo(probe.period()) < 0;
        if (!awaited && !hasty) {
            return Leave.NO_REQUEST_WAITS;
        }
        if (now.isBefore(opens)) {
            return new Wait(opens, Why.INITIAL_DELAY);
        }
        Instant due = tried.last().plus(awaited ? pause : Collections.max(List.of(pause, UNAWAITED_PAUSE)));
        if (now.isBefore(due)) {
            return new Wait(due, Why.BACKING_OFF);
        }
        Address address = requireNonNull(seen.pod().address());
        return new Send(seen.run(), container.name(), address.ip(), probe);
    }

    /** Once every container has passed, the pod is ready until the kubelet's own probes must have seen the same. */
    private EagerProbing concluded(Instant now) {
        if (obstacle() != null || !unproven().isEmpty()) {
            return this;
        }
        Duration longest = Collections.max(unready().stream()
                .map(container -> requireNonNull(container.readiness()))
                .map(probe -> probe.period()
                        .multipliedBy(probe.successThreshold() + 1L)
                        .plus(probe.timeout()))
                .toList());
        return new EagerProbing(seen, runningSince, Map.of(), now.plus(longest).plus(REPORTING_LAG));
    }

    private @Nullable Leave obstacle() {
        if (seen.pod().ready()) {
            return Leave.READY;
        }
        if (seen.pod().endsAt() != null) {
            return Leave.ENDING;
        }
        if (!seen.isRunning() || seen.pod().address() == null) {
            return Leave.NOT_RUNNING;
        }
        if (!seen.gatesOpen()) {
            return Leave.READINESS_GATE;
        }
        if (seen.containers().stream().anyMatch(Sighting.Container::startupPending)) {
            return Leave.STARTUP_PROBE;
        }
        boolean canTell = !unready().isEmpty()
                && unready().stream()
                        .map(Sighting.Container::readiness)
                        .filter(Objects::nonNull)
                        .allMatch(Probe::goesToThePod);
        return canTell ? null : Leave.ONLY_THE_KUBELET_CAN_TELL;
    }

    /** A running container with no readiness probe is ready, even if the kubelet has yet to say so. */
    private List<Sighting.Container> unready() {
        return seen.containers().stream()
                .filter(container -> !container.ready() && container.readiness() != null)
                .toList();
    }

    private List<Sighting.Container> unproven() {
        return unready().stream()
                .filter(container -> attemptsOf(container.name()).passesInARow()
                        < requireNonNull(container.readiness()).successThreshold())
                .toList();
    }

    private Attempts attemptsOf(String container) {
        return attempts.getOrDefault(container, Attempts.NONE);
    }
}
