package dev.sluice.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.knative.Manager;
import dev.sluice.contract.knative.MappingMirror;
import dev.sluice.contract.knative.ObjectOrder;
import dev.sluice.contract.knative.ObjectOrder.Written;
import dev.sluice.contract.knative.Past;
import dev.sluice.contract.plan.ServicePlan;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** What the gateway brings from Kubernetes. */
class ObjectsTest {
    private static final String DIGEST = "example.com/app@sha256:" + "a".repeat(64);

    private final Rig rig = Rig.shared();

    @Test
    void anAdoptedServiceKeepsItsRevisionsDigestsAndSplit() {
        var past = new Past(
                List.of(kept("heir", 3), kept("heir", 9)),
                true,
                "heir-00009",
                "heir-00009",
                List.of(new Past.Routed(null, "heir-00009", true, 100)));

        assertThat(apply("heir", "uid", 9, past)).isEmpty();

        ServicePlan plan = rig.plan("heir", "heir-00009");
        assertThat(plan.revisions().get(0).id().uid()).isEqualTo("uid-9");
        assertThat(rig.service("heir/revisions/heir-00009").at("/status/containerStatuses/0/imageDigest"))
                .isEqualTo(DIGEST);
        assertThat(rig.service("heir/revisions").each("/items", "/metadata/name"))
                .containsExactly("heir-00009", "heir-00003");
        apply("heir", "uid", 10, null);
        assertThat(rig.service("heir").at("/status/latestCreatedRevisionName")).isEqualTo("heir-00010");
    }

    @Test
    void aServiceFromABackupCatchesUpWithItsObjectsButGetsNoCollectedRevisionBack() {
        apply("behind", "uid", 2, new Past(List.of(kept("behind", 2)), true, "behind-00002", "", List.of()));

        apply(
                "behind",
                "uid",
                4,
                new Past(
                        List.of(kept("behind", 1), kept("behind", 4)),
                        true,
                        "behind-00004",
                        "behind-00004",
                        List.of(new Past.Routed(null, "behind-00004", true, 100))));

        assertThat(rig.plan("behind", "behind-00004").walk()).isNull();
        assertThat(rig.service("behind/revisions").each("/items", "/metadata/name"))
                .containsExactly("behind-00004", "behind-00002");
    }

    @Test
    void aRevisionObjectGetsNoRightThatAManifestLacks() {
        var onTheHost =
                new Written(Map.of(), Map.of(), Map.of("hostPID", true, "containers", spec(1).get("containers")));
        var forged = new Past.Kept("sly-00001", "uid-1", 1, Instant.EPOCH, "ci", onTheHost, true, Map.of());

        apply("sly", "uid", 2, new Past(List.of(forged, kept("sly", 2)), true, "sly-00002", "", List.of()));

        assertThat(rig.service("sly/revisions").each("/items", "/metadata/name"))
                .containsExactly("sly-00002");
    }

    @Test
    void onlyItsManagerChangesOrDeletesAService() {
        String manifest = Rig.manifest("owned", "1", "");
        rig.put("owned", manifest);
        assertThat(apply("owned", "uid", 2, null)).contains("managed over REST");

        // The object is older, and says the same.
        assertThat(apply("owned", "uid", 1, null)).isEmpty();
        assertThat(rig.put("owned", manifest).status()).isEqualTo(409);
        assertThat(rig.send("DELETE", Rig.SERVICES + "/owned", "").status()).isEqualTo(409);
        assertThat(order(ObjectOrder.Deletion.PATH, new ObjectOrder.Deletion(id("owned"), "earlier")))
                .contains("another manager");

        assertThat(rig.put(
                                "owned",
                                manifest.replace(
                                        "name: owned", "name: owned\n  annotations: {sluice.dev/take-over: true}"))
                        .status())
                .isEqualTo(200);
        assertThat(apply("owned", "uid", 1, null)).contains("managed over REST");
        assertThat(order(ObjectOrder.Deletion.PATH, new ObjectOrder.Deletion(id("owned"), "uid")))
                .contains("another manager");
    }

    @Test
    void onlyItsManagerChangesOrDeletesAMapping() {
        String host = "owned.example.org";
        String path = DomainMappingTest.path("default", host);
        String manifest = DomainMappingTest.mapping("shop");
        rig.send("PUT", path, manifest);
        assertThat(order(MappingMirror.REVIEW, mapping("default", host, "cart")))
                .contains("managed over REST");

        // The object is older, and says the same.
        assertThat(order(MappingMirror.APPLY, mapping("default", host, "shop"))).isEmpty();
        assertThat(rig.send("PUT", path, manifest).text()).contains("managed by its Kubernetes DomainMapping");
        assertThat(rig.send("DELETE", path, "").status()).isEqualTo(409);
        assertThat(order(MappingMirror.DELETE, new ObjectOrder.Deletion(id(host), "earlier")))
                .contains("another manager");

        rig.send("PUT", path, manifest + "metadata: {annotations: {sluice.dev/take-over: true}}");
        assertThat(order(MappingMirror.APPLY, mapping("default", host, "shop"))).contains("managed over REST");
        assertThat(rig.send("DELETE", path, "").status()).isEqualTo(200);
    }

    @Test
    void anObjectForAnotherNamespacesHostIsLetInButGetsItOnlyOnceItIsFree() {
        String host = "wanted.example.org";
        ObjectOrder rival = mapping("other", host, "shop");
        order(MappingMirror.APPLY, mapping("default", host, "shop"));

        assertThat(order(MappingMirror.REVIEW, rival)).isEmpty();
        assertThat(order(MappingMirror.APPLY, rival)).contains("belongs to another namespace");

        assertThat(order(MappingMirror.DELETE, new ObjectOrder.Deletion(id(host), "uid")))
                .isEmpty();
        assertThat(order(MappingMirror.APPLY, rival)).isEmpty();
    }

    private static ObjectOrder mapping(String namespace, String host, String service) {
        var ref = Map.of("apiVersion", "serving.knative.dev/v1", "kind", "Service", "name", service);
        return new ObjectOrder(
                new ServiceId(namespace, host),
                new Manager("DomainMapping", "uid", Instant.EPOCH, null, service),
                "ci",
                new Written(Map.of(), Map.of(), Map.of("ref", ref)),
                null,
                null);
    }

    private String apply(String name, String uid, int version, Past past) {
        var manager = new Manager(Manager.SERVICE, uid, Instant.EPOCH, null, "digest-" + version);
        var object = new Written(Map.of(), Map.of(), Map.of("template", Map.of("spec", spec(version))));
        return order(ObjectOrder.APPLY, new ObjectOrder(id(name), manager, "ci", object, null, past));
    }

    /** Gives the refusal, if there is one. */
    private String order(String path, Object order) {
        Rig.Answer answer = rig.send(
                "POST", path, JsonMapper.shared().writeValueAsString(order), "Content-Type", "application/json");
        assertThat(answer.status()).as(answer.text()).isEqualTo(200);
        return answer.at("/refusal");
    }

    private static Past.Kept kept(String service, int version) {
        return new Past.Kept(
                "%s-%05d".formatted(service, version),
                "uid-" + version,
                version,
                Instant.EPOCH,
                "ci",
                new Written(Map.of(), Map.of(), spec(version)),
                true,
                Map.of("user-container", DIGEST));
    }

    private static Map<String, Object> spec(int version) {
        return Map.of("containers", List.of(Map.of("image", "example.com/app:" + version)));
    }

    private static ServiceId id(String name) {
        return new ServiceId("default", name);
    }
}
