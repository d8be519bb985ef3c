package dev.sluice.e2e.scenarios;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Command;
import dev.sluice.e2e.harness.Doors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Standby pods, with a real kubelet and real admission policies. */
public abstract class OnStandby {
    private final Doors sluice;

    protected OnStandby(Doors sluice) {
        this.sluice = sluice;
    }

    @Test
    void aParkedPodServesAWakeIsReplacedAndHoldsUpNoEviction() {
        try (App app = sleeper("parked")) {
            String first = awaitParked(app, "");
            assertThat(app.call("GET", "/scaling").text()).contains("1 of 1 standby pod parked");

            assertThat(app.get("/").ok().pod()).isEqualTo(first);

            String second = awaitParked(app, first);
            String selector = kubectl("get", "podset", "parked-00001", "-ojsonpath={.spec.selector}")
                    .ok();
            assertThat(kubectl("get", "pods", "-oname", "-l", selector).ok().lines())
                    .as("what an HPA measures")
                    .containsExactly("pod/" + first);

            Instant evictedAt = Instant.now();
            sluice.platform().delete(app, second);
            awaitParked(app, second);
            assertThat(kubectl("get", "pod", second).refusal()).contains("not found");
            assertThat(Duration.between(evictedAt, Instant.now())).isLessThan(Duration.ofSeconds(30));
            assertThat(app.servingPods()).containsExactly(first);
        }
    }

    @ParameterizedTest
    @CsvSource({"CREATE, park", "UPDATE, wake"})
    void whereAPolicyRefusesPodsStartAsEverAndTheStatusSaysWhy(String operation, String verb, @TempDir Path directory)
            throws IOException {
        String name = "no-" + verb;
        String policy = Files.writeString(directory.resolve("policy.yaml"), """
                        apiVersion: admissionregistration.k8s.io/v1
                        kind: ValidatingAdmissionPolicy
                        metadata: {name: %1$s}
                        spec:
                          matchConstraints:
                            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %2$s}}
                            objectSelector: {matchLabels: {serving.knative.dev/service: %1$s}}
                            resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [%3$s]}]
                          validations:
                            - expression: "oldObject == null && !('sluice.dev/parked' in object.metadata.labels)"
                              message: not in this house
                        ---
                        apiVersion: admissionregistration.k8s.io/v1
                        kind: ValidatingAdmissionPolicyBinding
                        metadata: {name: %1$s}
                        spec: {policyName: %1$s, validationActions: [Deny]}
                        """.formatted(
                                name, sluice.platform().namespace(), operation))
                .toString();
        kubectl("apply", "-f", policy).ok();
        try {
            awaitInForce(name, operation);
            try (App app = sleeper(name)) {
                await("the refusal in the status")
                        .untilAsserted(
                                () -> assertThat(app.call("GET", "/revisions").text())
                                        .contains("refuses to " + verb + " one", "not in this house"));
                app.awaitAsleep().get("/").ok();
                app.awaitReadyCondition("True");
            }
        } finally {
            kubectl("delete", "-f", policy).ok();
        }
    }

    private void awaitInForce(String name, String operation) {
        String service = "serving.knative.dev/service=" + name;
        kubectl("run", name, "--image=none", "--image-pull-policy=Never").ok();
        String trial = operation.equals("UPDATE")
                ? "label pod " + name + " " + service
                : "run trial --image=none --labels=sluice.dev/parked=1," + service;
        await("the policy")
                .untilAsserted(() -> assertThat(kubectl((trial + " --dry-run=server").split(" "))
                                .refusal())
                        .contains("not in this house"));
        kubectl("delete", "pod", name, "--wait=false").ok();
    }

    private App sleeper(String name) {
        return sluice.app(name).scaling("initial-scale", 0).standby(1).deploy();
    }

    private static String awaitParked(App app, String other) {
        return await("a parked pod")
                .until(() -> app.podsThatAre("parked"), pods -> pods.size() == 1 && !pods.contains(other))
                .get(0);
    }

    private Command kubectl(String... arguments) {
        return Command.run(List.of("kubectl", "--namespace", sluice.platform().namespace()), arguments);
    }
}
