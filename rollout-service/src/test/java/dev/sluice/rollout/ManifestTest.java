package dev.sluice.rollout;

import static dev.sluice.rollout.Story.manifest;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.contract.plan.RequestRules;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.Scaling;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.manifest.Keys;
import dev.sluice.rollout.manifest.Manifest;
import dev.sluice.rollout.progress.Policy;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.walk.MaxSurge;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class ManifestTest {
    static final String APP = "containers: [{image: app}]";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            containerConcurency: 1                          | did you mean 'containerConcurrency'?
            containerConcurrency: 1001                      | containerConcurrency: must be at most 1000
            timeoutSeconds: 5m                              | timeoutSeconds: must be a whole number
            timeoutSeconds: 060                             | remove the leading zero
            env: []                                         | indent it under 'containers'
            nodeName: a                                     | nodeName: can't be honoured
            serviceAccountName: ci@example.com              | serviceAccountName: must be up to 253 lower-case
            securityContext: {supplementalGroups: [1, -1]}  | supplementalGroups[1]: must be at least 0
            hostNetwork: true                               | sluice.allow.host-namespaces
            volumes: [{name: v, hostPath: {path: /}}]       | sluice.allow.host-path
            volumes: [{name: v, emptyDir: {}}]              | no container mounts
            tolerations: {key: a}                           | tolerations: must be a list
            initContainers: [{image: a, restartPolicy: always}]              | did you mean 'Always'?
            initContainers: [{image: a, startupProbe: {tcpSocket: {port: 1}}}] | startupProbe: has no effect
            initContainers: [a]                             | initContainers[0]: must be a map
            """)
    void aFaultyPodIsRefusedByName(String field, String complaint) {
        refused(manifest("", "", APP + ", " + field, ""), complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            image: process                                            | command: is required
            image: My App                                             | image: must be an image
            image: a, lifecycle: {preStop: {sleep: {seconds: 1}}}     | lifecycle: can't be honoured
            image: a, securityContext: {privileged: true}             | sluice.allow.privileged
            image: a, securityContext: {runAsUser: -10}               | runAsUser: must be at least 0
            image: a, env: [{name: PORT, value: 1}]                   | 'PORT' is set by Sluice
            image: a, ports: [{name: grpc}]                           | ports[0].name: can't be 'grpc'
            image: a, ports: [{containerPort: 8012}]                  | 8012 is reserved
            image: a, resources: {limits: {memory: 1GB}}              | must be a quantity
            image: a, readinessProbe: {timeoutSeconds: 2}             | set periodSeconds too
            image: a, livenessProbe: {httpGet: {host: example.com}}   | host: can't be honoured
            image: a, readinessProbe: {exec: {}}                      | exec.command: is required
            image: a, readinessProbe: {terminationGracePeriodSeconds: 1} | for liveness and startup probes only
            image: a, livenessProbe: {grpc: {}, successThreshold: 2}  | successThreshold: must be 1
            image: a, volumeMounts: [{name: v, mountPath: /v}]        | not among the volumes
            image: a}, {image: b                                      | give the one that takes requests a port
            """)
    void aFaultyContainerIsRefusedByName(String container, String complaint) {
        refused(manifest("", "", "containers: [{" + container + "}]", ""), complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            autoscaling.knative.dev/min-scal: 1                         | did you mean 'autoscaling.knative.dev/min-scale'?
            autoscaling.knative.io/min-scale: 1                         | did you mean 'autoscaling.knative.dev/min-scale'?
            autoscaling.knative.dev/class: keda.example.com             | can't be honoured
            autoscaling.knative.dev/metric: cpu                         | needs autoscaling.knative.dev/class: hpa
            autoscaling.knative.dev/metric: queue                       | use one of: concurrency, rps
            autoscaling.knative.dev/class: hpa.autoscaling.knative.dev, autoscaling.knative.dev/metric: rps    | use one of: cpu, memory
            autoscaling.knative.dev/class: hpa.autoscaling.knative.dev, autoscaling.knative.dev/metric: memory | the mebibytes
            autoscaling.knative.dev/window: 60                          | a duration with its unit
            autoscaling.knative.dev/window: 5s                          | from 6s to 1h
            autoscaling.knative.dev/activation-scale: 1                 | at least 2
            autoscaling.knative.dev/minScale: 3, autoscaling.knative.dev/max-scale: 2 | min-scale 3 is above max-scale 2
            sluice.dev/standby: -1                                      | at least 0
            sluice.dev/standby: 101                                     | at most 100
            sluice.dev/standby: 3, autoscaling.knative.dev/max-scale: 2 | is above max-scale 2
            networking.knative.dev/visibility: cluster-local            | move it to metadata.labels
            sluice.dev/canary: on                                       | is not a setting that Sluice has
            """)
    void aFaultyAnnotationIsRefusedByName(String annotation, String complaint) {
        refused(manifest("", "annotations: {" + annotation + "}", APP, ""), complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sluice.dev/strategy: bluegreen                             | blue-green
            sluice.dev/canary-steps: '50,10'                           | must rise
            sluice.dev/canary-steps: '10 20'                           | with commas between them
            sluice.dev/canary-steps: '10,20,'                          | with commas between them
            sluice.dev/canary-steps: ''                                | nothing would be judged
            sluice.dev/step-time: 30                                   | a duration with its unit
            sluice.dev/pause-at: 30                                    | 30 is not a step
            sluice.dev/max-surge: -1                                   | at least 0
            sluice.dev/maxsurge: 1                                     | did you mean 'sluice.dev/max-surge'
            sluice.dev/strategy: blue-green, sluice.dev/max-surge: 0   | needs room for both sides
            sluice.dev/sticky-cookie: a, sluice.dev/sticky-header: b   | remove one of the two
            sluice.dev/sticky-cookie: 'a; Domain=b'                    | must be a name
            sluice.dev/step-time: 5s, serving.knative.dev/rollout-duration: 60s | remove one of the two
            """)
    void aFaultyRolloutSettingIsRefusedByName(String annotations, String complaint) {
        refused(manifest("annotations: {" + annotations + "}", "", APP, ""), complaint);
    }

    @Test
    void rolloutSettingsAreReadAsPeopleWriteThemOverTheClustersDefaults() {
        var story = new Story(Map.of("rollout", Map.of("on-failure", "halt", "max-surge", "1")));
        story.apply(manifest(
                "annotations: {sluice.dev/canary-steps: '10%, 25%, 100%', sluice.dev/max-surge: 25%, serving.knative.dev/rolloutDuration: 380s}",
                "", APP, ""));
        Policy policy = story.policies.planner().policy(story.service.manifest());

        assertThat(policy.stepsUpTo(100)).containsExactly(10, 25);
        assertThat(policy.stepTime()).hasSeconds(190);
        assertThat(policy.maxSurge()).isEqualTo(new MaxSurge(25, true));
        assertThat(policy.haltOnFailure()).isTrue();
    }

    @Test
    void aFaultyServiceIsRefusedByName() {
        refused(
                manifest("annotations: {autoscaling.knative.dev/min-scale: 1}", "", APP, ""),
                "move it to spec.template");
        refused(manifest("name: other", "", APP, ""), "make them agree");
        refused(manifest("", "name: v1", APP, ""), "must begin with 'shop-'");
        refused(manifest("", "", APP, "{percent: 90}"), "sum to 90");
        refused(manifest("", "", APP, "{percent: 100, tag: a}, {tag: a}"), "used twice");
        refused(
                manifest("", "", APP, "{percent: 100, latestRevision: true, revisionName: shop-a}"),
                "remove one of the two");
        refused("kind: Deployment", "must be 'Service'");
        refused("kind: a\nkind: b", "line 2: 'kind' appears twice");
        refused("# nothing", "holds no Service");
        refused("```yaml\nkind: Service\n```\n", "Remove the lines with ```");
        refused("apiVersion:\u00a0v1\nkind: Service\n", "Line 1 has a no-break space");
    }

    @Test
    void inputPastReasonIsRefused() {
        refused("[".repeat(10_000), "Nesting Depth");
        refused("a: &a [*a]", "aliases expand");
        refused(
                "k0: &k0 [x]\n"
                        + IntStream.range(1, 40)
                                .mapToObj(i -> "k%d: &k%d [*k%d, *k%d]\n".formatted(i, i, i - 1, i - 1))
                                .collect(joining()),
                "aliases expand");
    }

    @Test
    void everyWayOfWritingAManifestMeansTheSame() {
        String yaml = """
                apiVersion: serving.knative.dev/v1
                kind: Service
                spec:
                  template:
                    spec:
                      containerConcurrency: 4
                      containers:
                      - image: example.com/app
                        env:
                        - &first {name: A, value: 1.10}
                        - {<<: *first, name: B}
                """;
        String json = """
                {
                \t"apiVersion":\t"serving.knative.dev\\/v1",
                \t"kind":"Service",
                \t"spec": {"template": {"spec": {
                \t\t"containerConcurrency": "4",
                \t\t"containers": [{"image": "example.com/app", "env": [{"name": "A", "value": "1.10"}, {"name": "B", "value": "1.10"}]}]
                \t}}}
                }
                """;
        Manifest meant = new Story().apply(yaml).service.manifest();
        assertThat(meant.template().spec().toString()).contains("{name=B, value=1.10}");
        for (String written : List.of(json, "\ufeff" + yaml.replace("\n", "\r\n"), "---\n" + yaml + "---\n")) {
            assertThat(new Story().apply(written).service.manifest()).isEqualTo(meant);
        }
    }

    @Test
    void raisingTheTimeoutAloneIsEnough() {
        RequestRules rules =
                planOf(new Story(), "", APP + ", timeoutSeconds: 3600").requests();
        assertThat(rules)
                .isEqualTo(new RequestRules(
                        RequestRules.Protocol.HTTP1, 0, Duration.ofHours(1), Duration.ZERO, Duration.ZERO));
    }

    @Test
    void scalingHasKnativesDefaults() {
        assertThat(planOf(new Story(), "", APP).scaling())
                .isEqualTo(new Scaling(
                        Scaling.Metric.CONCURRENCY,
                        100,
                        0.7,
                        0,
                        0,
                        1,
                        1,
                        Duration.ofSeconds(60),
                        0.1,
                        2,
                        Duration.ZERO,
                        Duration.ZERO,
                        Scaling.Averaging.LINEAR,
                        1000,
                        2,
                        0));
        assertThat(planOf(new Story(), "autoscaling.knative.dev/metric: rps", APP)
                        .scaling()
                        .target())
                .isEqualTo(200);
    }

    @Test
    void theScalingOfAnEarlierVersionsPlanHasNoStandby() {
        var story = new Story();
        Scaling scaling = story.policies
                .planner()
                .scaling(story.deploy(1, "sluice.dev/standby: 2", "").revision(1));
        ObjectNode earlier = JsonMapper.shared().valueToTree(scaling);

        assertThat(earlier.remove("standby").asInt()).isEqualTo(2);
        assertThat(JsonMapper.shared().treeToValue(earlier, Scaling.class).standby())
                .isZero();
    }

    @Test
    void annotationsLieOverTheClustersDefaultsAndKebabCaseWins() {
        var cluster = new Story(Map.of("autoscaler", Map.of("stablewindow", "1m30s", "max-scale", "9")));
        String annotations = Stream.of(
                        "minScale: 1", "min-scale: '2'", "initialScale: 0", "target: 50", "scaleDownDelay: 10m")
                .map(each -> Keys.AUTOSCALING + each)
                .collect(joining(", "));
        assertThat(planOf(cluster, annotations, APP + ", containerConcurrency: 4")
                        .scaling())
                .extracting(
                        Scaling::minScale,
                        Scaling::maxScale,
                        Scaling::initialScale,
                        Scaling::target,
                        Scaling::window,
                        Scaling::scaleDownDelay)
                .containsExactly(2, 9, 0, 4.0, Duration.ofSeconds(90), Duration.ofMinutes(10));
    }

    @Test
    void aClusterMaximumThatComesLaterCapsAnOlderMinimum() {
        Revision older = new Story()
                .deploy(1, "autoscaling.knative.dev/min-scale: 5", "")
                .revision(1);
        var cluster = new Story(Map.of("autoscaler", Map.of("max-scale", "3")));
        assertThat(cluster.policies.planner().scaling(older).minScale()).isEqualTo(3);
    }

    @Test
    void aWrongClusterDefaultStopsTheStart() {
        assertThatThrownBy(() -> new Story(Map.of("autoscaler", Map.of("stable-windw", "60s"))))
                .hasMessageContaining("did you mean 'stable-window'?");
        assertThatThrownBy(() -> new Story(Map.of("gc", Map.of("retain-since-create-time", "2d"))))
                .hasMessageContaining("sluice.config.gc.retain-since-create-time");
    }

    @Test
    void whatRealWorkloadsNeedPassesThrough() {
        String pod = """
                runtimeClassName: gpu, tolerations: [{key: gpu, operator: Exists}], initContainers: [{image: init}],
                volumes: [{name: s, secret: {secretName: s, defaultMode: 0440}}, {name: d, persistentVolumeClaim: {claimName: d}}],
                containers: [{image: side}, {image: app, ports: [{containerPort: 80}], resources: {limits: {example.com/gpu: 1}},
                  volumeMounts: [{name: s, mountPath: /s}, {name: d, mountPath: /d}]}]""";
        PodTemplate template = planOf(new Story(), "", pod).template();
        assertThat(template.servingContainer()).isEqualTo("user-container-1");
        assertThat(template.spec().toString())
                .contains(
                        "runtimeClassName=gpu",
                        "defaultMode=288",
                        "example.com/gpu=1",
                        "name=s, readOnly=true",
                        "{mountPath=/d, name=d}",
                        "name=init-container");
    }

    @Test
    void anInitContainerThatKeepsRunningMayBeProbed() {
        String sidecar =
                "{image: proxy, restartPolicy: Always, startupProbe: {exec: {command: [ready]}, successThreshold: 1}}";
        PodTemplate template = planOf(new Story(), "", APP + ", initContainers: [" + sidecar + "]")
                .template();
        assertThat(template.spec().get("initContainers").toString())
                .contains("restartPolicy=Always", "command=[ready]");
    }

    static RevisionPlan planOf(Story story, String annotations, String pod) {
        return story.apply(manifest("", "annotations: {" + annotations + "}", pod, ""))
                .plan()
                .revisions()
                .get(0);
    }

    static void refused(String manifest, String complaint) {
        assertThatThrownBy(() -> new Story().apply(manifest))
                .isInstanceOfSatisfying(
                        Refusal.class,
                        refusal -> assertThat(refusal.getBody().getDetail()).contains(complaint));
    }
}
