package dev.sluice.gateway.admin.dashboard;

import dev.sluice.contract.access.Grant;
import dev.sluice.gateway.admin.access.Caller;
import dev.sluice.gateway.admin.dashboard.api.Activity;
import dev.sluice.gateway.admin.dashboard.api.Api;
import dev.sluice.gateway.admin.dashboard.api.Refused;
import dev.sluice.gateway.admin.dashboard.api.Traffic;
import dev.sluice.gateway.admin.dashboard.view.Overview;
import dev.sluice.gateway.admin.dashboard.view.Page;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** All services, trouble first. */
@RestController
class OverviewController {
    /** What a request line has room for, beside the rest of the query. */
    private static final int LONGEST_LIST = 2_000;

    private static final int LONGEST_SEARCH = 130;

    private final Api api;
    private final LivePages pages;

    OverviewController(Api api, LivePages pages) {
        this.api = api;
        this.pages = pages;
    }

    @GetMapping({"/", "/ui"})
    ResponseEntity<Void> home() {
        return ResponseEntity.status(HttpStatus.SEE_OTHER)
                .location(URI.create("/ui/"))
                .build();
    }

    @GetMapping("/ui/")
    Mono<Void> overview(
            ServerWebExchange exchange,
            Caller caller,
            @RequestParam(defaultValue = "") String q,
            @RequestParam(defaultValue = "") String show,
            @RequestParam(defaultValue = "1") String page) {
        var query = new Overview.Query(
                q.substring(0, Math.min(q.length(), LONGEST_SEARCH)),
                Overview.Show.named(show),
                page.matches("[1-9]\\d{0,5}") ? Integer.parseInt(page) : 1);
        return pages.serve(
                exchange,
                caller,
                () -> Refused.unlessOutage(api.traffic(caller))
                        .flatMap(traffic -> overview(caller, query, traffic.orElse(null))));
    }

    @GetMapping("/ui/**")
    Mono<Void> unknown(ServerWebExchange exchange, Caller caller) {
        return Html.window(exchange, Page.of(new Refused(404, "The dashboard has no such page.")), caller, false);
    }

    private Mono<Page> overview(Caller caller, Overview.Query query, @Nullable Traffic traffic) {
        String failing = traffic == null ? "" : failing(traffic.items());
        return api.rank(caller, query.search(), query.show().states(), failing, query.skip(), Overview.PAGE)
                .map(ranking -> new Overview(query, ranking, traffic, caller.role() == Grant.Level.DEPLOYER))
                .map(overview -> new Page("Services", "overview", overview));
    }

    /** As many as fit, those with most errors first. */
    private static String failing(List<Activity> activity) {
        var names = new StringJoiner(",");
        activity.stream()
                .filter(Activity::isFailing)
                .sorted(Comparator.comparingDouble(Activity::errorShare).reversed())
                .takeWhile(each -> names.length() < LONGEST_LIST)
                .forEachOrdered(each -> names.add(each.id().toString()));
        return names.toString();
    }
}
