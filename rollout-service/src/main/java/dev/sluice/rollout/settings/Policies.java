package dev.sluice.rollout.settings;

import static java.util.stream.Collectors.joining;

import dev.sluice.contract.Namespaces;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.input.Violation;
import dev.sluice.rollout.input.Violations;
import dev.sluice.rollout.manifest.ContainerRules;
import dev.sluice.rollout.manifest.DomainMappingReader;
import dev.sluice.rollout.manifest.ManifestReader;
import dev.sluice.rollout.manifest.PodRules;
import dev.sluice.rollout.plan.Planner;
import dev.sluice.rollout.revision.Retention;
import dev.sluice.rollout.service.Reconciler;
import dev.sluice.rollout.traffic.Hosts;
import java.time.Duration;
import java.util.TreeMap;

/** All that follows from the operator's settings. A wrong one stops the start, by name. */
public record Policies(
        ManifestReader reader, DomainMappingReader mappingReader, Planner planner, Hosts hosts, Retention retention) {
    public static Policies of(Settings settings) {
        var defaults = new ClusterDefaults(settings.config());
        var violations = new Violations();
        PodRules.checkAndDefaultLimits(Field.of(new TreeMap<>()), defaults.configMap("defaults", violations));
        ContainerRules.defaultResources(Field.of(new TreeMap<>()), defaults.configMap("defaults", violations));
        var namespaces = new Namespaces(settings.namespaces(), settings.ownNamespace());
        var hosts =
                new Hosts(settings.domain(), settings.clusterDomain(), settings.publicScheme(), settings.publicPort());
        var policies = new Policies(
                new ManifestReader(defaults, settings.allow(), namespaces),
                new DomainMappingReader(hosts, namespaces),
                new Planner(defaults, violations),
                hosts,
                retention(defaults.configMap("gc", violations)));
        if (!violations.list().isEmpty()) {
            throw new IllegalArgumentException(
                    violations.list().stream().map(Violation::toString).collect(joining("\n")));
        }
        return policies;
    }

    public Reconciler reconciler() {
        return new Reconciler(planner, hosts, retention);
    }

    private static Retention retention(Field gc) {
        int least = gc.get("min-non-active-revisions").whole(0, Integer.MAX_VALUE);
        Field most = gc.get("max-non-active-revisions");
        Field sinceCreated = gc.get("retain-since-create-time");
        Field sinceActive = gc.get("retain-since-last-active-time");
        // One age that is disabled protects nothing. With both disabled, Knative collects by number alone.
        Duration disabled = disabled(sinceCreated) && disabled(sinceActive) ? ClusterDefaults.LONGEST : Duration.ZERO;
        return new Retention(
                disabled(sinceCreated) ? disabled : sinceCreated.duration(Duration.ZERO, ClusterDefaults.LONGEST),
                disabled(sinceActive) ? disabled : sinceActive.duration(Duration.ZERO, ClusterDefaults.LONGEST),
                least,
                disabled(most) ? Integer.MAX_VALUE : most.whole(least, Integer.MAX_VALUE));
    }

    private static boolean disabled(Field setting) {
        return setting.text().equals("disabled");
    }
}
