package dev.sluice.rollout.plan;

import dev.sluice.contract.plan.RequestRules;
import dev.sluice.contract.plan.RequestRules.Protocol;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.Scaling;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.input.Violations;
import dev.sluice.rollout.manifest.Keys;
import dev.sluice.rollout.manifest.Manifest;
import dev.sluice.rollout.manifest.PodRules;
import dev.sluice.rollout.manifest.RolloutAnnotations;
import dev.sluice.rollout.manifest.ScalingAnnotations;
import dev.sluice.rollout.progress.Policy;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.settings.ClusterDefaults;
import java.time.Duration;
import java.util.Map;

/** Renders revisions for the autoscaler. Cluster-wide defaults come in here, so a changed one reaches them all. */
public final class Planner {
    private final Field autoscaler;
    private final Field rollout;
    private final Duration progressDeadline;
    private final PodRenderer pods;

    /** What is wrong with the cluster's defaults goes to {@code violations}. */
    public Planner(ClusterDefaults defaults, Violations violations) {
        Field deployment = defaults.configMap("deployment", violations);
        this.progressDeadline = deadline(deployment.get("progress-deadline"));
        this.pods = new PodRenderer(deployment);
        this.autoscaler = defaults.configMap("autoscaler");
        new ScalingAnnotations(Field.of(Map.of()), defaults.configMap("autoscaler", violations)).check();
        this.rollout = defaults.configMap("rollout");
        new RolloutAnnotations(Field.of(Map.of()), defaults.configMap("rollout", violations)).policy();
    }

    public RevisionPlan plan(Revision revision, String serviceUid) {
        return new RevisionPlan(
                revision.id(),
                pods.render(revision, serviceUid),
                scaling(revision),
                requestRules(Field.of(revision.template().spec())),
                revision.findings().proven(),
                progressDeadline(revision));
    }

    public Duration progressDeadline(Revision revision) {
        Field deadline = Field.of(revision.template().annotations()).get(Keys.PROGRESS_DEADLINE);
        return deadline.present() ? deadline(deadline) : progressDeadline;
    }

    public Policy policy(Manifest manifest) {
        return new RolloutAnnotations(Field.of(manifest.annotations()), rollout).policy();
    }

    public Scaling scaling(Revision revision) {
        return new ScalingAnnotations(Field.of(revision.annotations()), autoscaler)
                .scaling(number(Field.of(revision.template().spec()), "containerConcurrency"), revision.override());
    }

    /** The most pods that any revision may ask for; 0 for no limit. */
    public int maxScaleLimit() {
        return number(autoscaler, "max-scale-limit");
    }

    private static RequestRules requestRules(Field spec) {
        boolean h2c = PodRules.servingContainer(spec).get("ports").items().stream()
                .anyMatch(port -> port.get("name").text().equals("h2c"));
        return new RequestRules(
                h2c ? Protocol.H2C : Protocol.HTTP1,
                number(spec, "containerConcurrency"),
                Duration.ofSeconds(number(spec, "timeoutSeconds")),
                Duration.ofSeconds(number(spec, "responseStartTimeoutSeconds")),
                Duration.ofSeconds(number(spec, "idleTimeoutSeconds")));
    }

    private static Duration deadline(Field field) {
        return field.wholeSeconds(Duration.ofSeconds(1), ClusterDefaults.LONGEST);
    }

    private static int number(Field parent, String name) {
        return parent.get(name).whole(0, Integer.MAX_VALUE);
    }
}
