package dev.sluice.gateway.admin.dashboard.view;

import dev.sluice.contract.ServiceId;
import dev.sluice.gateway.admin.dashboard.api.Refused;
import dev.sluice.gateway.admin.dashboard.api.Summary;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The question before a command.
 *
 * @param target the revision, the pod, or the number of the rollout that the person was looking at
 * @param fields the scale bounds, as they were typed
 * @param refusal why the last try changed nothing
 */
public record Confirmation(
        Summary service,
        Command command,
        String target,
        Map<String, String> fields,
        @Nullable Refused refusal) {
    public static final List<String> BOUNDS = List.of("minScale", "maxScale");

    public static String link(ServiceId service, Command command, String target) {
        return ServiceView.link(service) + "/confirm/" + command.key() + "?target=" + target;
    }

    public Confirmation refused(Refused why) {
        return new Confirmation(service, command, target, fields, why);
    }

    public @Nullable String faultOf(String field) {
        return refusal == null
                ? null
                : refusal.violations().stream()
                        .filter(violation -> violation.field().equals(field))
                        .map(Refused.Violation::message)
                        .findAny()
                        .orElse(null);
    }

    /** What isn't shown beside a field. */
    public @Nullable String otherFault() {
        return refusal == null || BOUNDS.stream().anyMatch(field -> faultOf(field) != null) ? null : refusal.detail();
    }
}
