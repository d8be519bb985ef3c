package dev.sluice.rollout.manifest;

import dev.sluice.contract.ServiceId;
import java.util.List;
import java.util.Map;

/** A Service as its owner wants it: checked, and with the defaults written in. */
public record Manifest(
        ServiceId id,
        Map<String, String> labels,
        Map<String, String> annotations,
        Template template,
        List<Target> traffic) {

    public boolean clusterLocal() {
        return Keys.CLUSTER_LOCAL.equals(labels.get(Keys.VISIBILITY));
    }

    public boolean sameSpecAs(Manifest other) {
        return template.equals(other.template) && traffic.equals(other.traffic);
    }
}
