package dev.sluice.gateway.admin.dashboard.view;

import dev.sluice.contract.ServiceId;
import dev.sluice.gateway.admin.access.Caller;
import dev.sluice.gateway.admin.dashboard.api.Activity;
import dev.sluice.gateway.admin.dashboard.api.Api;
import dev.sluice.gateway.admin.dashboard.api.Refused;
import dev.sluice.gateway.admin.dashboard.api.Summary;
import dev.sluice.gateway.admin.dashboard.api.Traffic;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * What every page of one service opens with.
 *
 * @param traffic null while the autoscaler doesn't answer
 */
public record ServiceView(Summary summary, @Nullable Traffic traffic, boolean mayDeploy) {

    /** The route of a service's first page. */
    public static final String PATH = "/ui/namespaces/{namespace:[a-z0-9-]{1,63}}/services/{name:[a-z0-9-]{1,63}}";

    public static Mono<ServiceView> read(Api.Calls calls, Caller caller) {
        return Mono.zip(calls.summary(), Refused.unlessOutage(calls.traffic()))
                .map(both -> new ServiceView(
                        both.getT1(),
                        both.getT2().orElse(null),
                        caller.mayDeploy(both.getT1().namespace())));
    }

    public static String link(ServiceId service) {
        return "/ui/namespaces/" + service.namespace() + "/services/" + service.name();
    }

    public String link(String below) {
        return link(summary.id()) + below;
    }

    public @Nullable Activity activity() {
        return traffic == null ? null : traffic.of(summary.id());
    }

    public Badge badge() {
        Activity activity = activity();
        boolean explained = summary.state() == Summary.State.FAILED || summary.state() == Summary.State.ROLLED_BACK;
        boolean failing = activity != null && activity.isFailing() && !explained;
        return Badge.of(failing ? Summary.State.ERRORS : summary.state());
    }

    public Split split(Map<String, Integer> percents) {
        return Split.of(summary, percents);
    }

    public String colour(String revision) {
        return Split.colour(summary, revision);
    }

    public String title(String page) {
        return page + summary.name() + " · " + summary.namespace();
    }
}
