package dev.sluice.gateway.admin.dashboard.api;

import static java.util.stream.Collectors.toMap;

import dev.sluice.contract.ServiceId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A service at a glance. Like its neighbours in this package, it is what the REST API answers; see openapi.yaml. */
public record Summary(
        String namespace,
        String name,
        String url,
        State state,
        @Nullable String message,
        boolean overruled,
        @Nullable Progress rollout,
        List<Share> revisions) {

    public enum State {
        FAILED,
        ERRORS,
        HELD,
        ROLLED_BACK,
        DEGRADED,
        ROLLING_OUT,
        STARTING,
        SERVING,
        ASLEEP
    }

    public record Ranking(Map<State, Integer> counts, List<Summary> items) {}

    public record Progress(int number, Rollout.Phase phase, Rollout.Hold hold) {}

    public record Share(
            String name,
            long generation,
            int percent,
            List<String> tags,
            int readyPods,
            int wantedPods,
            int minScale,
            int maxScale,
            boolean overridden,
            long windowSeconds,
            long scaleDownDelaySeconds) {

        public boolean isInUse() {
            return percent > 0 || !tags.isEmpty() || readyPods + wantedPods > 0;
        }
    }

    public ServiceId id() {
        return new ServiceId(namespace, name);
    }

    public int readyPods() {
        return revisions.stream().mapToInt(Share::readyPods).sum();
    }

    public int wantedPods() {
        return revisions.stream().mapToInt(Share::wantedPods).sum();
    }

    public List<Share> inUse() {
        return revisions.stream().filter(Share::isInUse).toList();
    }

    public Optional<Share> revision(String revision) {
        return revisions.stream().filter(share -> share.name.equals(revision)).findAny();
    }

    /** Percentages by revision. */
    public Map<String, Integer> traffic() {
        return revisions.stream().filter(share -> share.percent > 0).collect(toMap(Share::name, Share::percent));
    }
}
