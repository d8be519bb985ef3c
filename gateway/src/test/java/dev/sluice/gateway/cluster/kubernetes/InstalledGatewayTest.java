package dev.sluice.gateway.cluster.kubernetes;

import static dev.sluice.gateway.Gateway.call;
import static dev.sluice.gateway.Gateway.patiently;
import static dev.sluice.gateway.cluster.kubernetes.TestCluster.appIn;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.pod.Pod;
import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.cluster.App;
import io.fabric8.kubernetes.api.model.Service;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.reactive.function.client.WebClientResponseException.ServiceUnavailable;

/** One gateway's life in a cluster, from standing by to SIGTERM. */
@Tag("cluster")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InstalledGatewayTest {
    static final Duration OUTAGE = Duration.ofSeconds(Long.getLong("sluice.test.outage-seconds", 3));

    static final int SERVICES = Integer.getInteger("sluice.test.services", 200);

    static Installation sluice;
    static TestCluster cluster;
    static Gateway gateway;

    @BeforeAll
    static void install(@TempDir Path directory) throws Exception {
        sluice = new Installation(directory);
        cluster = sluice.cluster;
        gateway = sluice.gateway;
        sluice.plan("early", "early");
        patiently()
                .ignoreExceptions()
                .until(() -> gateway.get("/actuator/health").statusCode() == 200);
        assertThat(service("early")).as("a standby writes nothing").isNull();

        sluice.letItLead();

        patiently().until(() -> gateway.isInStep() && service("early") != null);
    }

    @AfterAll
    static void uninstall() throws Exception {
        sluice.close();
    }

    @Test
    void anOrderForAnotherNamespaceIsRefused() {
        assertThat(gateway.order(appIn("default").order()).refusal().message()).contains("sluice.namespaces");
        assertThat(gateway.order(appIn(sluice.own).order()).refusal().message()).contains("own namespace");
    }

    @Test
    void anActivatorIsLookedUpInSluicesOwnNamespaceOnly() {
        cluster.create("""
                {apiVersion: v1, kind: Pod, metadata: {name: activator, namespace: %s},
                 spec: {schedulerName: none, containers: [{name: activator, image: dev.local/none:1}]}}
                """.formatted(sluice.own));

        assertThat(hasEnded(sluice.own + "/activator")).isFalse();
        assertThat(hasEnded(sluice.own + "/gone")).isTrue();
        assertThat(hasEnded("default/gone")).as("not known").isFalse();
    }

    @Test
    void aServiceWithNoPodsAndItsTagResolveUntilTheyAreDeleted() {
        sluice.plan("shop", "shop", "beta-shop");
        patiently().until(() -> service("shop") != null && service("beta-shop") != null);
        assertThat(service("shop").getSpec().getClusterIP()).isNull();

        String host = "beta-shop." + sluice.given + ".svc.cluster.local";
        App caller = appIn(sluice.given).script("trap exit TERM; while true; do nslookup " + host + "; sleep 1; done");
        gateway.order(caller.order());
        Pod pod = gateway.awaitPod(caller.pod, state -> true);
        var target = cluster.client.services().inNamespace(sluice.own).withName("hook");
        String ip = target.get().getSpec().getClusterIP();
        patiently().untilAsserted(() -> assertThat(gateway.logs(pod, "").body()).contains(ip));
        gateway.stop(pod);

        sluice.plan("shop", "shop");
        patiently().until(() -> service("beta-shop") == null);
        sluice.plans.delete(sluice.given + "/shop");
        patiently().until(() -> service("shop") == null);
    }

    @Test
    void aNameThatIsTakenIsToldOfAndLeftAloneUntilItIsFree() {
        cluster.create("""
                {apiVersion: v1, kind: Service, metadata: {name: old, namespace: %s, labels: {serving.knative.dev/service: old}},
                 spec: {type: ExternalName, externalName: example.com}}
                """.formatted(sluice.given));
        Service knatives = service("old");

        sluice.plan("old", "old");

        patiently().until(() -> !sluice.missingNames.isEmpty());
        assertThat(sluice.missingNames.get(0).message()).contains("old." + sluice.given, "not Sluice's");
        assertThat(service("old")).isEqualTo(knatives);
        cluster.client.resource(knatives).delete();
        awaitAlias("old");
    }

    @Test
    void aNameThatSomeoneBendsIsPutRight() {
        Service bent = service("early");
        bent.getSpec().setExternalName("example.com");

        cluster.client.resource(bent).update();

        awaitAlias("early");
    }

    @Test
    void aRestartWritesNothing() throws Exception {
        for (int i = 0; i < SERVICES; i++) {
            sluice.plan("app" + i, "app" + i);
        }
        sluice.plan("last", "last");
        awaitAlias("last");
        patiently()
                .atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> gateway.get("/actuator/prometheus")
                        .body()
                        .matches("(?s).*\nsluice_gateway_names_missing\\S* 0.0\n.*"));
        long before = sluice.writesOfServices();

        gateway = sluice.restartGateway();
        // The second is written in a later round than anything that the gateway found to do at its start.
        for (String sentinel : List.of("one", "two")) {
            sluice.plan(sentinel, sentinel);
            awaitAlias(sentinel);
        }

        patiently().untilAsserted(() -> assertThat(sluice.writesOfServices()).isEqualTo(before + 2));
        patiently().until(gateway::isInStep);
    }

    @Test
    void whileTheApiServerIsAwayNoPodIsGoneAndAfterwardsNoneIsDoubled() {
        App app = appIn(sluice.given).script("trap exit TERM; sleep 600 & wait");
        gateway.order(app.order());
        Pod first = gateway.awaitPod(app.pod, state -> state.address() != null);
        var more = app.order(2, app.pod, app.pod + "2");

        sluice.toApiServer.setDown(true);
        sluice.plan("meanwhile", "meanwhile");
        patiently()
                .during(OUTAGE)
                .pollInterval(OUTAGE.dividedBy(10))
                .untilAsserted(
                        () -> assertThatThrownBy(() -> gateway.order(more)).isInstanceOf(ServiceUnavailable.class));
        sluice.toApiServer.setDown(false);

        patiently()
                .ignoreExceptions()
                .pollInterval(Duration.ofMillis(500))
                .until(() -> gateway.order(more).started().size() == 2);
        gateway.order(more);
        gateway.awaitPod(app.pod + "2", state -> true);
        assertThat(gateway.wasEverGone(first)).isFalse();
        assertThat(gateway.history(app.pod)).noneMatch(Pod::lost);
        assertThat(cluster.client
                        .pods()
                        .inNamespace(sluice.given)
                        .withLabel(Marks.REVISION, app.revision.name())
                        .list()
                        .getItems())
                .map(pod -> pod.getMetadata().getName())
                .containsExactlyInAnyOrderElementsOf(List.of(app.pod, app.pod + "2"));
        awaitAlias("meanwhile");
        gateway.stopAll();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void anEvictedPodServesOnThroughABrokenHookAndAGatewayThatStops() throws Exception {
        App app = appIn(sluice.given);
        gateway.order(app.order());
        Pod pod = gateway.awaitPod(app.pod, Pod::ready);
        assertThat(pod.caveat()).isNull();
        patiently()
                .until(() -> cluster.client
                                .pods()
                                .inNamespace(sluice.given)
                                .list()
                                .getItems()
                                .size()
                        == 1);
        sluice.fromKubelet.cut();
        int calls = sluice.fromKubelet.accepted.get();
        cluster.pod(pod).evict();
        patiently().until(() -> sluice.fromKubelet.accepted.get() > calls);
        assertThat(call(pod, "/?sleep=1000").statusCode()).isEqualTo(200);

        sluice.fromKubelet.cut();
        patiently().until(() -> sluice.fromKubelet.accepted.get() > calls + 1);
        Process stopping = gateway.signal();
        patiently().until(() -> catchThrowable(() -> gateway.get("/actuator/health")) != null);
        var lease = cluster.client.leases().inNamespace(sluice.own).withName("gateway");
        patiently()
                .until(() -> !String.valueOf(lease.get().getSpec().getHolderIdentity())
                        .startsWith("gateway"));

        assertThat(call(pod, "/?sleep=7000").statusCode()).isEqualTo(200);
        assertThat(stopping.isAlive()).isTrue();

        // As the next leader does, once the pod has drained.
        cluster.pod(pod).withGracePeriod(5).delete();
        assertThat(stopping.waitFor(1, MINUTES)).isTrue();
    }

    static boolean hasEnded(String pod) {
        return gateway.hasEnded(new Placement(Placement.Kind.POD, pod, Instant.now()));
    }

    static Service service(String name) {
        return cluster.client
                .services()
                .inNamespace(sluice.given)
                .withName(name)
                .get();
    }

    static void awaitAlias(String name) {
        patiently()
                .ignoreExceptions()
                .until(() -> service(name).getSpec().getExternalName().contains(sluice.own));
    }
}
