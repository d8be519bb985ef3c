package dev.sluice.gateway.admin.dashboard.view;

import dev.sluice.contract.ServiceId;
import dev.sluice.gateway.admin.dashboard.api.Refused;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A manifest to deploy or edit.
 *
 * @param service null for new services
 * @param version what the service's must still be, so that nobody's edit is overwritten unseen
 */
public record Editor(@Nullable ServiceView service, String manifest, String version, boolean mayDeploy) {

    /** What applying would do to one service. {@code revision} is the one that it would make. */
    public record Change(
            ServiceId service, boolean creates, @Nullable String revision, Diff diff) {

        /** {@code before} is a missing node for a new service. */
        public static Change between(JsonNode before, JsonNode after) {
            String latest = "/status/latestCreatedRevisionName";
            return new Change(
                    idOf(after),
                    before.isMissingNode(),
                    after.at(latest).equals(before.at(latest))
                            ? null
                            : after.at(latest).asString(),
                    before.isMissingNode()
                            ? new Diff(List.of())
                            : Diff.between(Manifests.of(before), Manifests.of(after)));
        }

        public String words() {
            if (creates) {
                return "Creates " + service + ".";
            }
            if (revision != null) {
                return "Makes revision " + revision + " of " + service + ".";
            }
            return diff.rows().isEmpty()
                    ? "Changes nothing in " + service + "."
                    : "Updates " + service + ", with no new revision.";
        }
    }

    /**
     * What a dry run said.
     *
     * @param changes of the first few services
     * @param more how many further services the file holds
     * @param asking the person wants to deploy, and is asked to confirm
     */
    public record Check(
            List<Change> changes, int more, @Nullable Refused refusal, boolean asking) {

        public static Check refused(Refused refusal) {
            return new Check(List.of(), 0, refusal, false);
        }

        public List<Refused.Violation> faults() {
            if (refusal == null) {
                return List.of();
            }
            String detail = refusal.status() == 412
                    ? "Someone has changed this service since you opened it. Copy your edit, and reload the page."
                    : refusal.detail();
            // Text that is not YAML has no fields, and its refusal names the line in words.
            var place = Pattern.compile("[Ll]ine (\\d{1,7})").matcher(detail);
            return refusal.violations().isEmpty()
                    ? List.of(new Refused.Violation(place.find() ? Integer.parseInt(place.group(1)) : 0, "", detail))
                    : refusal.violations();
        }
    }

    public static ServiceId idOf(JsonNode service) {
        return new ServiceId(
                service.at("/metadata/namespace").asString(),
                service.at("/metadata/name").asString());
    }

    public String link() {
        return service == null ? "/ui/deploy" : service.link("/manifest");
    }
}
