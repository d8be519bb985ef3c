package dev.sluice.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.plan.RequestRules;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.rollout.revision.RevisionNames;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class RevisionTest {
    static final String DIGEST = "sha256:" + "ab".repeat(32);

    final Story shop = new Story();

    @ParameterizedTest
    @CsvSource({
        "example.com/app:1,       Always,       example.com/app@,                  example.com/app@",
        "example.com:5000/app,    Always,       example.com:5000/app@,             example.com:5000/app@",
        "example.com/app:1,       Always,       docker-pullable://example.com/app@, example.com/app@",
        "app:1,                   Always,       docker.io/library/app@,            app@",
        "team/app,                Always,       docker.io/team/app@,               team/app@",
        "example.com/app:1,       Always,       example.com/other@,                example.com/app:1",
        "dev.local/app:latest,    IfNotPresent, '',                                dev.local/app:latest"
    })
    void theFirstPodsDigestIsPinnedIfItBelongsToTheRepository(
            String image, String firstPolicy, String reported, String runs) {
        shop.apply(Story.manifest("", "", "containers: [{image: '" + image + "'}]", ""));
        assertThat(container().get("imagePullPolicy").asString()).isEqualTo(firstPolicy);

        shop.sees(1, 1, true, Map.of("user-container", reported + DIGEST), null);
        shop.sees(1, 1, true, Map.of("user-container", image + "@sha256:" + "cd".repeat(32)), null);

        boolean pinned = runs.endsWith("@");
        assertThat(container().get("image").asString()).isEqualTo(pinned ? runs + DIGEST : runs);
        assertThat(container().get("imagePullPolicy").asString()).isEqualTo("IfNotPresent");
        assertThat(Story.brief(shop.revision(1).conditions(), "ImagePinned"))
                .isEqualTo(pinned ? "True" : "False Unpinned");
    }

    @Test
    void thePodIsRenderedAsKnativeWould() {
        shop.apply(Story.manifest(
                "",
                "annotations: {autoscaling.knative.dev/target: 5, team: a}",
                "nodeSelector: {gpu: true}, containers: [{image: app, imagePullPolicy: Never, ports: [{name: h2c, containerPort: 9000}], livenessProbe: {grpc: {port: 9000}}}]",
                ""));
        RevisionPlan plan = shop.plan().revisions().get(0);

        assertThat(plan.requests().protocol()).isEqualTo(RequestRules.Protocol.H2C);
        assertThat(plan.template().port()).isEqualTo(9000);
        assertThat(plan.template().labels())
                .containsEntry("app", "shop-00001")
                .containsEntry("serving.knative.dev/configurationGeneration", "1");
        assertThat(plan.template().annotations()).containsOnlyKeys("team", "serving.knative.dev/creator");
        assertThat(plan.template().spec())
                .containsEntry("nodeSelector", Map.of("gpu", "true"))
                .doesNotContainKey("timeoutSeconds");
        assertThat(container().get("imagePullPolicy").asString()).isEqualTo("Never");
        assertThat(container().get("env").findValuesAsString("name"))
                .containsExactly("K_SERVICE", "K_CONFIGURATION", "K_REVISION");
        assertThat(container().get("livenessProbe")).hasToString("{\"grpc\":{}}");
        assertThat(container().get("readinessProbe")).hasToString("{\"successThreshold\":1,\"tcpSocket\":{}}");
    }

    @Test
    void oldRevisionsGoOncePastBothAgesDownToTheMinimum() {
        shop.deploy(1, "serving.knative.dev/no-gc: true", "").ready(1, 1).activatorsCatchUp();
        for (int version = 2; version <= 25; version++) {
            shop.deploy(version).ready(version, 1).activatorsCatchUp();
        }
        shop.now = shop.now.plus(Duration.ofHours(47));
        assertThat(shop.settle().service.revisions()).hasSize(25);

        shop.now = shop.now.plus(Duration.ofHours(1));
        assertThat(shop.policies.reconciler().hasExpiredRevisions(shop.service, shop.now))
                .isTrue();
        assertThat(shop.settle().service.revisions())
                .hasSize(22)
                .containsKey("shop-00001")
                .doesNotContainKeys("shop-00002", "shop-00003", "shop-00004");
    }

    @Test
    void revisionsAndEventsAreBoundedHoweverYoung() {
        for (int version = 1; version <= 1_010; version++) {
            shop.deploy(version);
        }
        assertThat(shop.service.revisions())
                .hasSize(1_001)
                .containsKey("shop-00010")
                .doesNotContainKey("shop-00009");
        assertThat(shop.service.events()).hasSize(100);
    }

    @Test
    void aLongNameIsCutAndHashed() {
        assertThat(RevisionNames.of("f".repeat(57), 1)).isEqualTo("f".repeat(57) + "-00001");
        assertThat(RevisionNames.of("f".repeat(58), 1))
                .matches("f{25}[0-9a-f]{32}-00001")
                .isNotEqualTo(RevisionNames.of("f".repeat(59), 1));
    }

    private JsonNode container() {
        return JsonMapper.shared()
                .valueToTree(shop.plan().revisions().get(0).template().spec())
                .at("/containers/0");
    }
}
