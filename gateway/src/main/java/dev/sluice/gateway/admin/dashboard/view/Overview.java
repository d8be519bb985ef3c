package dev.sluice.gateway.admin.dashboard.view;

import static java.util.stream.Collectors.joining;

import dev.sluice.gateway.admin.dashboard.api.Activity;
import dev.sluice.gateway.admin.dashboard.api.Summary;
import dev.sluice.gateway.admin.dashboard.api.Summary.State;
import dev.sluice.gateway.admin.dashboard.api.Traffic;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriComponentsBuilder;

/**
 * One page of all services, trouble first.
 *
 * @param traffic null while the autoscaler doesn't answer
 */
public record Overview(
        Query query, Summary.Ranking ranking, @Nullable Traffic traffic, boolean mayDeploy) {
    public static final int PAGE = 50;

    /** The states that one tab shows. */
    public enum Show {
        ALL("All", State.values()),
        TROUBLE("In trouble", State.FAILED, State.ERRORS, State.HELD, State.ROLLED_BACK, State.DEGRADED),
        DEPLOYING("Deploying", State.ROLLING_OUT, State.STARTING),
        SERVING("Serving", State.SERVING),
        ASLEEP("Asleep", State.ASLEEP);

        public final String label;
        private final String states;

        Show(String label, State... states) {
            this.label = label;
            this.states = Stream.of(states).map(State::name).collect(joining(","));
        }

        public static Show named(String name) {
            return Stream.of(values())
                    .filter(show -> show.key().equals(name))
                    .findAny()
                    .orElse(ALL);
        }

        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }

        public String states() {
            return states;
        }
    }

    /** What the address asks for. Pages count from 1. */
    public record Query(String search, Show show, int page) {
        public long skip() {
            return (page - 1L) * PAGE;
        }

        public String link(Show otherShow, int otherPage) {
            return UriComponentsBuilder.fromUriString("/ui/?show={show}&page={page}&q={search}")
                    .build(otherShow.key(), otherPage, search)
                    .toString();
        }
    }

    public int count(Show show) {
        return Stream.of(show.states().split(","))
                .mapToInt(state -> ranking.counts().getOrDefault(State.valueOf(state), 0))
                .sum();
    }

    public boolean hasNextPage() {
        return query.skip() + PAGE < count(query.show);
    }

    public Activity activityOf(Summary service) {
        return traffic == null ? Activity.none(service.id()) : traffic.of(service.id());
    }

    public String headline() {
        int trouble = count(Show.TROUBLE);
        String standing = trouble == 0
                ? "None in trouble"
                : Words.count(trouble) + " of " + Words.count(count(Show.ALL)) + " in trouble";
        if (traffic == null || !query.search.isEmpty()) {
            return standing;
        }
        double rate = traffic.items().stream()
                .mapToDouble(Activity::requestsPerSecond)
                .sum();
        return standing + " · " + Words.number(rate) + " requests a second";
    }
}
