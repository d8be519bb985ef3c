package dev.sluice.rollout.manifest;

import dev.sluice.contract.ServiceId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Service as its owner wants it: checked, and with the defaults written in.
 *
 * @param traffic empty for a Configuration that no Route leads to
 * @param route the name of a Configuration's Route
 */
public record Manifest(
        ServiceId id,
        Map<String, String> labels,
        Map<String, String> annotations,
        Template template,
        List<Target> traffic,
        @Nullable String route) {

    /** What its hosts are named after. */
    public ServiceId host() {
        return route == null ? id : new ServiceId(id.namespace(), route);
    }

    /** Whether it may take the service from the other door. */
    public boolean takesOver() {
        return Keys.takesOver(annotations);
    }

    public boolean routed() {
        return !traffic.isEmpty();
    }

    public Manifest with(Template other) {
        return new Manifest(id, labels, annotations, other, traffic, route);
    }

    /** As a Configuration with this Route, or with none. */
    Manifest behind(@Nullable String name) {
        return new Manifest(id, labels, annotations, template, name == null ? List.of() : traffic, name);
    }

    public boolean clusterLocal() {
        return Keys.CLUSTER_LOCAL.equals(labels.get(Keys.VISIBILITY));
    }

    public boolean sameSpecAs(Manifest other) {
        return template.equals(other.template) && traffic.equals(other.traffic);
    }
}
