package dev.sluice.gateway.admin.dashboard.view;

import dev.sluice.gateway.admin.dashboard.api.Decision;
import dev.sluice.gateway.admin.dashboard.api.Summary;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;

/** A service's first page: where traffic goes, how its rollout stands, and why it has these pods. */
public record Now(ServiceView service, @Nullable RolloutView rollout, List<Decision> decisions, Range range) {

    /** How far back the charts reach. */
    public record Range(String key, Duration length) {
        public static final List<Range> ALL = Stream.of("15m", "1h", "6h", "1d", "7d")
                .map(key -> new Range(key, DurationStyle.SIMPLE.parse(key)))
                .toList();

        public static Range named(String key) {
            return ALL.stream().filter(range -> range.key.equals(key)).findAny().orElse(ALL.get(0));
        }
    }

    public @Nullable Decision decision(Summary.Share share) {
        return decisions.stream()
                .filter(decision -> decision.revision().equals(share.name()))
                .findAny()
                .orElse(null);
    }

    public String rate(Summary.Share share) {
        Decision decision = decision(share);
        return decision == null ? Words.NONE : Words.number(decision.inputs().requestsPerSecond());
    }

    /** The rollout's own panel says what the service's message would. */
    public boolean isToldByRollout() {
        return rollout != null
                && rollout.isNews(service.summary())
                && service.summary().state() != Summary.State.FAILED
                && service.summary().state() != Summary.State.DEGRADED;
    }

    public static String bounds(Summary.Share share) {
        return "min " + share.minScale() + " · max " + (share.maxScale() == 0 ? "unlimited" : share.maxScale());
    }
}
