package dev.sluice.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Launcher;
import dev.sluice.e2e.harness.Launcher.Child;
import dev.sluice.e2e.harness.Listeners;
import dev.sluice.e2e.harness.Sluice;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What is shut, and what is open to operators, with default settings on a laptop. */
public abstract class Safety extends Scenarios {
    private final Launcher launcher;

    protected Safety(Sluice sluice) {
        super(sluice);
        this.launcher = sluice.launcher();
    }

    @Test
    void eachDoorOpensToItsOwnTokenOnly() {
        assertOpensOnlyTo("token", "gateway", "/api/v1/namespaces/default/services");
        assertOpensOnlyTo("service-token", "rollout", "/api/v1/namespaces/default/services");
        assertOpensOnlyTo("service-token", "autoscaler", "/actuator/prometheus");
        assertOpensOnlyTo("activator-token", "activator-1", "/actuator/prometheus");
        assertThat(get("gateway", "/internal/feeds/pods", "token").status()).isEqualTo(401);
        assertThat(get("autoscaler", "/activators/routes", "service-token").status())
                .isEqualTo(401);
    }

    @Test
    void secretsAreKeptFromOtherUsers() throws IOException {
        for (String file : Launcher.SECRET_FILES) {
            assertThat(Files.getPosixFilePermissions(launcher.data().resolve(file)))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
        assertThat(sluice.secrets()).doesNotHaveDuplicates();
        for (Child child : launcher.children()) {
            assertThat(child.process().info().commandLine().orElseThrow()).doesNotContain(sluice.secrets());
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void everythingListensOnLoopbackAndOnlyOnTheListedPorts() throws IOException {
        for (Child child : launcher.children()) {
            assertThat(Listeners.of(child.pid()))
                    .as(child.name())
                    .allMatch(address -> address.getAddress().isLoopbackAddress())
                    .extracting(InetSocketAddress::getPort)
                    .hasSameElementsAs(child.ports().values());
        }
    }

    @Test
    void theDatabaseNeedsItsPasswordAndWritesDurably() throws SQLException {
        String url = "jdbc:postgresql://127.0.0.1:"
                + launcher.child("postgres").ports().get("sql") + "/postgres";

        assertThatThrownBy(() -> DriverManager.getConnection(url, "sluice", "wrong"))
                .hasMessageContaining("password authentication failed");
        try (Connection database = DriverManager.getConnection(url, "sluice", launcher.secret("postgres-password"));
                ResultSet fsync = database.createStatement().executeQuery("show fsync")) {
            assertThat(fsync.next()).isTrue();
            assertThat(fsync.getString(1)).isEqualTo("on");
        }
    }

    @Test
    void everyServiceHasOpenHealthAndItsOwnMetrics() {
        try (App app = sluice.app("measured").deploy()) {
            app.get("/").ok();

            for (Child service : sluice.services()) {
                assertThat(Sluice.health(service).ok().json().path("status").asString())
                        .isEqualTo("UP");
            }
            assertThat(List.of(
                            get("gateway", "/actuator/prometheus", "token"),
                            get("rollout", "/actuator/prometheus", "service-token"),
                            get("autoscaler", "/actuator/prometheus", "service-token"),
                            get("activator-1", "/actuator/prometheus", "activator-token")))
                    .allSatisfy(metrics ->
                            assertThat(metrics.ok().text()).contains("\njvm_memory_used_bytes", "\nsluice_"));
        }
    }

    @Test
    void aRealImageIsRefusedWithTheReason() {
        try (App app = sluice.app("boxed").container("image", "example.com/app:1")) {
            app.apply().ok();

            assertThat(app.awaitReadyCondition("False").path("message").asString())
                    .contains("example.com/app:1", "image: process");
        }
    }

    private void assertOpensOnlyTo(String tokenFile, String service, String path) {
        Answer anonymous =
                Answer.to(Answer.request(launcher.child(service).ports().get("http"), path));
        assertThat(anonymous.status()).isEqualTo(401);
        assertThat(anonymous.header("Content-Type")).isEqualTo("application/problem+json");
        for (String offered : Launcher.SECRET_FILES) {
            assertThat(get(service, path, offered).status())
                    .as("%s%s with %s", service, path, offered)
                    .isEqualTo(offered.equals(tokenFile) ? 200 : 401);
        }
    }

    private Answer get(String service, String path, String tokenFile) {
        return Answer.to(Answer.request(launcher.child(service).ports().get("http"), path)
                .header("Authorization", "Bearer " + launcher.secret(tokenFile)));
    }
}
