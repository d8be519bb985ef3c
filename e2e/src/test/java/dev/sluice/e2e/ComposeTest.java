package dev.sluice.e2e;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.model.Ports;
import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Compose;
import dev.sluice.e2e.harness.Docker;
import dev.sluice.e2e.harness.Load;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.testcontainers.containers.GenericContainer;

/** {@code docker compose up}, with this checkout's images. The tests take turns, as some restart the stack. */
@Tag("docker")
class ComposeTest {
    @AutoClose
    static Compose compose;

    static Docker docker;

    @BeforeAll
    static void up() throws IOException {
        compose = new Compose();
        docker = compose.platform();
    }

    @Test
    void aServiceSleepsWakesAndOutlastsTheStackAndARestore() {
        try (App app = compose.app("shop").env("TEXT", "open").sleepingSoon().deploy()) {
            Answer first = app.get("/").ok();

            app.awaitAsleep();
            await("the end of its containers").until(() -> !docker.stillRuns(first));
            assertThat(app.get("/").ok().pod()).isNotEqualTo(first.pod());

            compose.run("down");
            assertThat(docker.containers()).isEmpty();
            assertThat(docker.api
                            .listNetworksCmd()
                            .withNameFilter(compose.project())
                            .exec())
                    .isEmpty();

            compose.run("up", "--detach", "postgres");
            compose.run("exec", "-T", "postgres", "sh", "-ec", """
                    until pg_isready; do sleep 0.2; done
                    pg_dump --format=custom >/tmp/sluice.dump
                    psql -c 'truncate rollout.services cascade'
                    pg_restore -d postgres --clean --if-exists --single-transaction </tmp/sluice.dump""");
            compose.run("up", "--detach");
            compose.awaitDoors();
            await("its answer").until(() -> app.get("/").text().equals("open"));
        }
    }

    @Test
    void noRequestIsLostToARolloutOrToNewControllers() throws Exception {
        try (App app = compose.app("busy")
                        .env("TEXT", "old")
                        .rollout("step-time", "1s")
                        .pods(1, 2)
                        .deploy();
                Load load = Load.atRate(
                        20, i -> Answer.later(app.request(0, "/").POST(BodyPublishers.ofString("order " + i))))) {
            String serving = docker.appOf(load.awaitMore(10).get(0)).getId();
            String addressBefore = addressOf("autoscaler", "control");

            compose.run("rm", "--stop", "--force", "gateway", "autoscaler");
            // Others take the addresses that are free, so each neighbour must look its name up again.
            try (var first = idleOn("control");
                    var second = idleOn("control")) {
                compose.run("up", "--detach");
            }
            assertThat(addressOf("autoscaler", "control")).isNotEqualTo(addressBefore);
            await("its pods").untilAsserted(() -> assertThat(app.servingPods()).isNotEmpty());
            assertThat(docker.containers())
                    .anyMatch(container -> container.getId().equals(serving));

            app.env("TEXT", "new").deploy();

            await("the end of the old revision")
                    .until(() -> app.allPods().stream()
                            .allMatch(pod -> pod.path("name").asString().startsWith("busy-00002")));
            assertThat(load.awaitMore(10)).allMatch(answer -> answer.text().equals("new"));
            System.out.printf(
                    "None of %d requests was lost%n", load.finishWithNoneLost().size());
        }
    }

    @Test
    void anAppReachesOtherServicesButNotTheDatabaseAndGetsNoPrivileges() {
        String postgres = addressOf("postgres", "database");
        String script = "nc -w 2 %s 5432 </dev/null && echo reached || echo cut off".formatted(postgres);
        String neighbour = "wget -qO- --header 'Host: inner.%s' http://activator".formatted(docker.namespace());
        try (App inner = compose.app("inner")
                        .env("TEXT", "from inside")
                        .label("networking.knative.dev/visibility", "cluster-local")
                        .pods(1, 1)
                        .deploy();
                App outer = compose.app("outer")
                        .container(
                                "command",
                                List.of("sh", "-c", script + "; " + neighbour + "; exec java -jar /test-app.jar"))
                        .pods(1, 1)
                        .deploy()) {
            String log = outer.call("GET", "/pods/" + outer.get("/").ok().pod() + "/logs")
                    .text();

            assertThat(log).contains("cut off", "from inside");
            assertThat(compose.run("exec", "-T", "rollout", "sh", "-c", script)).isEqualTo("reached");
            assertThat(inner.get("/").status()).isEqualTo(404);
            assertThat(outer.container("securityContext", Map.of("privileged", true))
                            .apply()
                            .text())
                    .contains("sluice.allow.privileged");
        }
    }

    @Test
    void eachServiceIsConfinedAndHasOnlyItsOwnSecrets() {
        Map<String, List<String>> secrets = Map.of(
                "activator", List.of("sluice.token.activator"),
                "autoscaler", List.of("sluice.token.activator", "sluice.token.service", "spring.datasource.password"),
                "rollout", List.of("sluice.token.service", "spring.datasource.password"),
                "gateway", List.of("sluice.token.admin", "sluice.token.service"),
                "postgres", List.of("password"));
        String logs = compose.run("logs");

        secrets.forEach((service, files) -> {
            List<String> seen = compose.run("exec", "-T", service, "sh", "-c", "id -u; cd /run/sluice; grep -H . *")
                    .lines()
                    .toList();
            assertThat(seen.get(0)).isNotEqualTo("0");
            assertThat(seen.stream().skip(1).map(line -> line.split(":")[0])).containsExactlyElementsOf(files);
            assertThat(seen.stream().skip(1).map(line -> line.split(":")[1]))
                    .allMatch(secret -> secret.matches("[0-9a-f]{48}") && !logs.contains(secret));
            assertThat(compose.container(service).getHostConfig().getReadonlyRootfs())
                    .isTrue();
        });
        assertThat(published("gateway").map(Ports.Binding::getHostIp)).containsExactly("127.0.0.1");
        assertThat(Stream.of("postgres", "rollout", "autoscaler").flatMap(ComposeTest::published))
                .isEmpty();
    }

    private static GenericContainer<?> idleOn(String network) {
        var container = new GenericContainer<>(Docker.IMAGE)
                .withNetworkMode(compose.project() + "_" + network)
                .withCreateContainerCmdModifier(create -> create.withEntrypoint("sleep", "600"));
        container.start();
        return container;
    }

    private static String addressOf(String service, String network) {
        return compose.container(service)
                .getNetworkSettings()
                .getNetworks()
                .get(compose.project() + "_" + network)
                .getIpAddress();
    }

    private static Stream<Ports.Binding> published(String service) {
        return compose.container(service).getNetworkSettings().getPorts().getBindings().values().stream()
                .flatMap(bindings -> bindings == null ? Stream.empty() : Stream.of(bindings));
    }
}
