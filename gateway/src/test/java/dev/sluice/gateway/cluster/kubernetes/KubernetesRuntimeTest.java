package dev.sluice.gateway.cluster.kubernetes;

import static dev.sluice.gateway.Gateway.call;
import static dev.sluice.gateway.Gateway.patiently;
import static dev.sluice.gateway.cluster.kubernetes.TestCluster.appIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.pod.PodSetOrder;
import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.cluster.App;
import dev.sluice.gateway.cluster.RuntimeContract;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cluster")
class KubernetesRuntimeTest extends RuntimeContract {
    static TestCluster cluster;
    static Gateway gateway;
    static String namespace;

    @BeforeAll
    static void startGateway() throws Exception {
        cluster = new TestCluster();
        namespace = cluster.newNamespace("privileged");
        gateway = Gateway.start(
                "sluice.runtime=kubernetes",
                "sluice.kubernetes.drain-hook.host=" + cluster.thisMachine(),
                "sluice.kubernetes.drain-hook.port=" + Gateway.freePort());
    }

    @AfterAll
    static void stopGateway() {
        gateway.close();
        cluster.close();
    }

    @Override
    protected Gateway gateway() {
        return gateway;
    }

    @Override
    protected App app() {
        return appIn(namespace);
    }

    @Test
    void aPodSetOwnsThePodsAndShowsTheirScaleForAsLongAsThereAreAny() {
        App app = app().script(IDLE);
        Pod pod = start(app);
        Resource<PodSet> podSet =
                cluster.client.resources(PodSet.class).inNamespace(namespace).withName(app.revision.name());

        var meta = cluster.pod(pod).get().getMetadata();
        assertThat(meta.getOwnerReferences()).singleElement().satisfies(owner -> {
            assertThat(owner.getUid()).isEqualTo(podSet.get().getMetadata().getUid());
            assertThat(owner.getController()).isTrue();
        });
        assertThat(meta.getLabels())
                .containsEntry("serving.knative.dev/revision", app.revision.name())
                .containsEntry("team", "shop");
        assertThat(meta.getAnnotations()).containsEntry("cluster-autoscaler.kubernetes.io/safe-to-evict", "true");

        gateway.order(app.order(4));
        patiently().untilAsserted(() -> {
            var scale = podSet.scale();
            assertThat(scale.getSpec().getReplicas()).isEqualTo(4);
            assertThat(scale.getStatus().getReplicas()).isEqualTo(1);
            assertThat(scale.getStatus().getSelector())
                    .isEqualTo("serving.knative.dev/revisionUID=" + app.revision.uid() + ",!sluice.dev/parked");
        });

        gateway.stop(pod);
        patiently().until(() -> podSet.get() == null);
        start(app);
        assertThat(cluster.pod(pod)
                        .get()
                        .getMetadata()
                        .getOwnerReferences()
                        .get(0)
                        .getUid())
                .isEqualTo(podSet.get().getMetadata().getUid());
    }

    @Test
    void aDeletionOfThePodSetThatWasDecidedBeforeAnOrderDoesNothing() {
        App app = app().script(IDLE);
        start(app);
        var podSet =
                cluster.client.resources(PodSet.class).inNamespace(namespace).withName(app.revision.name());
        PodSet asReadEarlier = podSet.get();

        gateway.order(app.order(2, app.pod + "2"));
        new ClusterApi(cluster.client, CircuitBreaker.ofDefaults("late")).deleteUnchanged(asReadEarlier);

        assertThat(podSet.get().isMarkedForDeletion()).isFalse();
    }

    @Test
    void anEvictedPodServesOnBehindTheHookUntilItIsStopped() {
        App app = app();
        Pod pod = startReady(app);
        patiently().until(() -> cluster.pod(pod).isReady());

        assertThat(cluster.pod(pod).evict()).isTrue();

        Pod evicted = gateway.awaitPod(app.pod, state -> state.endsAt() != null);
        assertThat(evicted.endsAt()).isAfter(Instant.now().plus(Duration.ofMinutes(9)));
        assertThat(call(pod, "/?sleep=6000").statusCode()).isEqualTo(200);
        assertThat(gateway.pod(app.pod).ready()).isTrue();

        gateway.stop(pod);
        gateway.awaitPod(app.pod, state -> !state.ready());
        gateway.awaitGone(app.pod);
    }

    @Test
    void theHookLetsGoWhenTheGraceIsNearlyOver() {
        App app = app().script("trap 'echo signalled' TERM; while true; do sleep 1 & wait; done")
                .with("readinessProbe", ALWAYS_READY);
        Pod pod = startReady(app);

        cluster.pod(pod).withGracePeriod(9).delete();

        Pod deleted = gateway.awaitPod(app.pod, state -> state.endsAt() != null);
        awaitLog(pod, "", "signalled");
        assertThat(Instant.now()).isAfter(deleted.endsAt());
        gateway.awaitGone(app.pod);
    }

    @Test
    void anEvictedPodThatIgnoresSigtermStillGoesOnceItIsStopped() {
        App app = app().script("while true; do echo tick; sleep 1; done # deaf").with("readinessProbe", ALWAYS_READY);
        Pod pod = startReady(app);
        cluster.pod(pod).evict();
        // By then the kubelet is in the hook, with the long grace in hand.
        long ticks = gateway.logs(pod, "").body().lines().count();
        patiently().until(() -> gateway.logs(pod, "").body().lines().count() > ticks + 3);

        gateway.stop(pod);

        gateway.awaitGone(app.pod);
    }

    @Test
    void whereTheNamespaceRefusesTheHookThePodSleepsAndSaysSo() {
        App app = appIn(cluster.newNamespace("baseline"));
        Pod pod = startReady(app);
        patiently().until(() -> cluster.pod(pod).isReady());
        assertThat(pod.caveat()).contains("no drain hook", app.revision.namespace(), "10s");

        cluster.pod(pod).delete();

        Pod deleted = gateway.awaitPod(app.pod, state -> state.endsAt() != null);
        assertThat(deleted.endsAt()).isBefore(Instant.now().plus(PreStop.Sleep.LENGTH));
        assertThat(call(pod, "/?sleep=2000").statusCode()).isEqualTo(200);
        gateway.awaitGone(app.pod);
        assertThat(Instant.now()).isAfter(deleted.endsAt());
    }

    @Test
    void aQuotaRefusesThePodsBeyondItInItsOwnWords() {
        String small = cluster.newNamespace("privileged");
        cluster.create(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: small, namespace: %s}, spec: {hard: {pods: 1}}}"
                        .formatted(small));
        var quota = cluster.client.resourceQuotas().inNamespace(small).withName("small");
        patiently()
                .ignoreExceptions()
                .until(() -> !quota.get().getStatus().getUsed().isEmpty());
        App app = appIn(small).script(IDLE);

        for (int repeat = 0; repeat < 2; repeat++) {
            var receipt = gateway.order(app.order(2, app.pod, app.pod + "2"));

            assertThat(receipt.started()).containsExactly(app.pod);
            assertThat(receipt.refusal().kind()).isEqualTo(Fault.Kind.REFUSED);
            assertThat(receipt.refusal().message()).contains("exceeded quota: small");
        }
    }

    @Test
    void aParkedPodRunsNothingUntilItIsWokenAndIsThenProbedFromItsStart() {
        App app = app().awaited()
                .with("imagePullPolicy", "'Never'")
                .with("readinessProbe", "{'tcpSocket': {}, 'initialDelaySeconds': 2}");
        app.withPod("initContainers", List.of(app.container("migrate", "true"))).beside(app.container("side", IDLE));
        assertThat(gateway.order(app.orderToPark()).started()).containsExactly(app.pod);
        Pod parked = gateway.awaitPod(app.pod, pod -> pod.address() != null);

        assertThat(parked.parkedWith()).isEqualTo(app.order().template().fingerprint());
        assertThat(parked.imageIds()).isEmpty();
        assertThat(PodReading.statuses(cluster.pod(parked).get()))
                .hasSize(3)
                .allMatch(status -> status.getContainerID() == null);

        for (int repeat = 0; repeat < 2; repeat++) {
            assertThat(gateway.order(app.order())).isEqualTo(new PodSetOrder.Receipt(List.of(app.pod), null));
        }
        Pod ready = gateway.awaitPod(app.pod, Pod::ready);
        Instant readyAt = Instant.now();

        var woken = cluster.pod(ready).get();
        assertThat(ready.address()).isEqualTo(parked.address());
        assertThat(ready.parkedWith()).isNull();
        assertThat(ready.imageIds()).containsOnlyKeys("migrate", "side", "user-container");
        assertThat(woken.getSpec().getContainers().get(0).getImagePullPolicy()).isEqualTo("Never");
        assertThat(woken.getStatus().getContainerStatuses())
                .filteredOn(status -> status.getName().equals("user-container"))
                .singleElement()
                .satisfies(status -> assertThat(readyAt)
                        .isAfter(Instant.parse(status.getState().getRunning().getStartedAt())
                                .plusSeconds(2)));
        assertThat(gateway.history(app.pod)).allMatch(pod -> pod.fault() == null);
    }

    @Test
    void aMissingNamespaceIsARefusal() {
        var receipt = gateway.order(appIn(namespace + "-missing").order());

        assertThat(receipt.refusal().message()).contains(namespace + "-missing", "not found");
    }

    @Test
    void whatKeepsAPodFromStartingIsToldByKind() {
        Fault huge = faultOf(app().with("resources", "{'requests': {'cpu': '5000'}}"));
        Fault unpullable = faultOf(app().with("image", "'dev.local/no-such-image:1'"));
        Fault secretless = faultOf(app().with("envFrom", "[{'secretRef': {'name': 'database'}}]"));

        assertThat(huge.kind()).isEqualTo(Fault.Kind.UNSCHEDULABLE);
        assertThat(huge.message()).contains("Insufficient cpu");
        assertThat(unpullable.kind()).isEqualTo(Fault.Kind.PULL);
        assertThat(unpullable.message()).contains("no-such-image");
        assertThat(secretless.kind()).isEqualTo(Fault.Kind.CONFIG);
        assertThat(secretless.message()).contains("database");
    }

    @Test
    void aReadinessGateHoldsBackAPodThatARequestWaitsFor() {
        App app = app().awaited().withPod("readinessGates", "[{'conditionType': 'example.com/registered'}]");
        Pod pod = start(app);
        patiently()
                .ignoreExceptions()
                .until(() -> cluster.pod(pod)
                        .get()
                        .getStatus()
                        .getContainerStatuses()
                        .get(0)
                        .getReady());
        assertThat(gateway.history(app.pod)).noneMatch(Pod::ready);

        cluster.pod(pod).patchReadinessGateStatus(Map.of("example.com/registered", true));

        gateway.awaitPod(app.pod, Pod::ready);
    }

    /** The node has no kubelet, and is given the condition that the node controller gives a silent one. */
    @Test
    void aPodOnALostNodeIsLostAndIsRemovedWithoutItsKubelet() {
        String name = namespace + "-node";
        cluster.create(
                "{apiVersion: v1, kind: Node, metadata: {name: %s}, spec: {unschedulable: true}}".formatted(name));
        var node = cluster.client.nodes().withName(name);
        try {
            App app = app().withPod("nodeName", "'" + name + "'");
            Pod pod = start(app);
            var asActivator = new Placement(Placement.Kind.POD, pod.key(), Instant.now());
            assertThat(pod.lost()).isFalse();
            assertThat(gateway.hasEnded(asActivator)).isFalse();

            node.subresource("status").patch(PatchContext.of(PatchType.JSON_MERGE), """
                            {"status": {"conditions": [
                              {"type": "Ready", "status": "Unknown", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}""");

            gateway.awaitPod(app.pod, Pod::lost);
            assertThat(gateway.hasEnded(asActivator)).isTrue();
            gateway.stop(pod);
            assertThat(cluster.pod(pod).get()).isNull();
        } finally {
            node.delete();
        }
    }

    @Test
    void anActivatorHasEndedOnceItsContainerHasExited() {
        App app = app();
        Pod pod = startReady(app);
        var first = new Placement(Placement.Kind.POD, pod.key(), Instant.now());
        assertThat(gateway.hasEnded(first)).isFalse();

        call(pod, "/?sleep=1000");
        assertThatException().isThrownBy(() -> call(pod, "/exit"));
        gateway.awaitPod(app.pod, state -> state.restarts() == 1);

        assertThat(gateway.hasEnded(first)).isTrue();
        assertThat(gateway.hasEnded(new Placement(Placement.Kind.POD, namespace + "/gone", Instant.now())))
                .isTrue();
    }
}
