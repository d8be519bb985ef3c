package dev.sluice.e2e.chart;

import static dev.sluice.e2e.harness.Installed.helm;
import static dev.sluice.e2e.harness.Installed.kubectl;
import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Command;
import dev.sluice.e2e.harness.Installed;
import dev.sluice.e2e.knative.AsClientsDo;
import dev.sluice.e2e.knative.AsUsersReported;
import dev.sluice.e2e.knative.Kubectl;
import dev.sluice.e2e.knative.WithKubectl;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The chart as it comes, from the first request to an uninstall and the install after it. */
@Tag("cluster")
@EnabledIf("dev.sluice.e2e.harness.Installed#isOnTestCluster")
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class DefaultInstallTest {
    @AutoClose
    static Installed sluice;

    static App shop;

    @BeforeAll
    static void install() throws IOException {
        sluice = new Installed();
        sluice.install();
        shop = sluice.app("shop").pods(1, 1).deploy();
    }

    @Test
    void theNotesLeadToAFirstRequest() throws IOException {
        assertThat(Notes.follow()).isEqualTo("Hello from Sluice!");
    }

    @Test
    void helmTestPasses() {
        assertThat(helm("test", "sluice", "--logs").ok()).contains(".default.example.com answered: Hello from Sluice!");
    }

    @Test
    void itsPodsRunUnderPodSecurityRestrictedWithARootThatTheyCannotWrite() {
        assertThat(kubectl("get", "namespace", Installed.NAMESPACE, "--show-labels")
                        .ok())
                .contains("pod-security.kubernetes.io/enforce=restricted");
        for (String service : Installed.SERVICES) {
            assertThat(inside(service, "id", "-u").ok()).isEqualTo("65532");
            assertThat(inside(service, "touch", "/app/file").refusal()).contains("Read-only file system");
            assertThat(sluice.pods(service))
                    .allMatch(
                            pod -> pod.getStatus().getContainerStatuses().get(0).getRestartCount() == 0);
        }
    }

    @Test
    void theActivatorHasNoClusterToken() {
        String token = "/var/run/secrets/kubernetes.io/serviceaccount/token";

        inside("gateway", "ls", token).ok();
        assertThat(inside("activator", "ls", token).refusal()).contains("No such file");
    }

    @ParameterizedTest
    @CsvSource({
        "gateway,    create, pods,                     default,       true",
        "gateway,    create, pods --subresource=exec,  default,       false",
        "gateway,    patch,  pods,                     default,       true",
        "gateway,    update, pods,                     default,       false",
        "gateway,    get,    secrets,                  default,       false",
        "gateway,    get,    secrets,                  sluice-system, false",
        "gateway,    create, deployments,              default,       false",
        "gateway,    update, leases/sluice-rollout,    sluice-system, false",
        "autoscaler, update, leases/sluice-autoscaler, sluice-system, true",
        "autoscaler, create, pods,                     default,       false",
        "autoscaler, list,   pods,                     default,       false",
        "rollout,    delete, pods,                     default,       false",
        "rollout,    get,    secrets,                  sluice-system, false",
        "activator,  list,   pods,                     default,       false",
        "activator,  create, leases,                   sluice-system, false",
        "secrets,    create, secrets,                  sluice-system, false"
    })
    void anAccountMayDoOnlyItsOwnWork(String account, String verb, String resource, String namespace, boolean allowed) {
        assertThat(new Account(account).may(verb, resource, namespace)).isEqualTo(allowed);
    }

    @Test
    void theClusterKeepsTheGatewayToWhatIsItsOwn() {
        var gateway = new Account("gateway");
        String managed = "run web --image=dev.local/test-app:1 --labels=sluice.dev/managed=true";

        gateway.rehearse(managed, "default").ok();
        assertThat(gateway.rehearse(managed, "kube-system").refusal()).contains("no services in this namespace");
        assertThat(gateway.rehearse("delete pod sluice-postgres-0", Installed.NAMESPACE)
                        .refusal())
                .contains("no services in this namespace");
        assertThat(gateway.rehearse("delete service kubernetes", "default").refusal())
                .contains("only what is labelled");
    }

    @ParameterizedTest
    @CsvSource({"parked, true", "running, false"})
    void theGatewayMayChangeOnlyAParkedPod(String state, boolean allowed) {
        String labels = "--labels=sluice.dev/managed=true,sluice.dev/" + state + "=1";
        kubectl("run", state, "--namespace=default", "--image=none", "--image-pull-policy=Never", labels)
                .ok();
        try {
            Command patch = new Account("gateway").rehearse("set image pod/" + state + " " + state + "=app", "default");
            assertThat(allowed ? patch.ok() : patch.refusal())
                    .contains(allowed ? "updated" : "no pod but a parked one");
        } finally {
            kubectl("delete", "pod", state, "--namespace=default", "--wait=false")
                    .ok();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".svc", ".svc.cluster.local"})
    void aPodCallsAServiceByItsName(String suffix) {
        String namespace = sluice.platform().namespace();
        String caller = shop.servingPods().get(0);
        App stock = sluice.app("stock")
                .label("networking.knative.dev/visibility", "cluster-local")
                .deploy();
        String url = "http://stock." + namespace + suffix + "/env";

        await(url)
                .untilAsserted(() -> assertThat(
                                Command.run("kubectl", "-n", namespace, "exec", caller, "--", "wget", "-qO-", url)
                                        .ok())
                        .contains("stock-00001"));

        assertThat(stock.get("/").status()).as("from outside").isEqualTo(404);
        assertThat(sluice.client().services().inNamespace(namespace).list().getItems())
                .isNotEmpty()
                .allMatch(service -> service.getSpec().getType().equals("ExternalName"));
    }

    @Nested
    @Order(1)
    class KnativeApi implements WithKubectl, AsClientsDo, AsUsersReported {
        @Override
        public Kubectl kubectl() {
            return new Kubectl(sluice);
        }
    }

    @Nested
    @Order(2)
    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    class Uninstall {
        @Test
        @Order(1)
        void anUninstallEndsUsersPodsAndKeepsTheData() {
            shop.get("/").ok();

            sluice.uninstall();

            await("the end of users' pods")
                    .untilAsserted(() -> assertThat(kubectl(
                                            "get",
                                            "pods,podsets,services",
                                            "-A",
                                            "-l",
                                            "sluice.dev/managed",
                                            "-o",
                                            "name")
                                    .ok())
                            .isEmpty());
            assertThat(kubectl("get", "secrets,persistentvolumeclaims,roles,services", "-o", "name")
                            .ok()
                            .lines())
                    .containsExactly(
                            "secret/sluice-postgres",
                            "secret/sluice-tokens",
                            "persistentvolumeclaim/data-sluice-postgres-0");
            assertThat(kubectl("get", "clusterroles,clusterrolebindings", "-o", "name")
                            .ok())
                    .doesNotContain("sluice");
        }

        @Test
        @Tag("long")
        @Order(2)
        void theNextInstallBringsServicesBack() {
            String token = sluice.token("admin");
            sluice.uninstall();

            sluice.install();

            assertThat(shop.get("/").ok().revision()).isEqualTo("shop-00001");
            assertThat(sluice.token("admin").equals(token))
                    .as("the token is the same")
                    .isTrue();
        }
    }

    private static Command inside(String service, String... command) {
        return Command.run(
                List.of("kubectl", "-n", Installed.NAMESPACE, "exec", "deployment/sluice-" + service, "--"), command);
    }
}
