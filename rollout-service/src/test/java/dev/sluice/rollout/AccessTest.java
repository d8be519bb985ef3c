package dev.sluice.rollout;

import static dev.sluice.rollout.Rig.SERVICES;
import static dev.sluice.rollout.Rig.manifest;
import static dev.sluice.rollout.Rig.soon;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.access.Grant;
import dev.sluice.contract.capacity.RevisionCapacity;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.pod.Fault;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Calls as the admin door passes them on: with the service token, and the grant of whoever asks. */
@Timeout(120)
class AccessTest {
    static final String VIEWER = "support VIEWER default";
    static final String SECRETIVE = """
            apiVersion: serving.knative.dev/v1
            kind: Service
            metadata:
              annotations: {kapp.k14s.io/original: s3cret}
            spec:
              template:
                metadata:
                  annotations:
                    kubectl.kubernetes.io/last-applied-configuration: s3cret
                    autoscaling.knative.dev/max-scale: "17"
                spec:
                  initContainers:
                    - {image: example.com/init:1, command: [login, s3cret], env: [{name: KEY, value: s3cret}]}
                  containers:
                    - image: example.com/app:1
                      args: [--password=s3cret]
                      env:
                        - {name: PASSWORD, value: s3cret}
                        - {name: OTHER, valueFrom: {secretKeyRef: {name: vault, key: other}}}
                      readinessProbe:
                        httpGet: {path: "/ready?key=s3cret", httpHeaders: [{name: Authorization, value: s3cret}]}
                      livenessProbe: {exec: {command: [check, s3cret]}}
                      volumeMounts: [{name: data, mountPath: /data}]
                  volumes: [{name: data, csi: {driver: example.com, volumeAttributes: {key: s3cret}}}]
            """;

    final Rig rig = Rig.shared();

    @Test
    void aListAcrossNamespacesIsPagedOverTheCallersOwn() {
        for (String namespace : List.of("team-a", "team-b", "team-c", "team-d")) {
            String file = manifest("one", "1", "") + "---\n" + manifest("two", "1", "");
            rig.send("POST", "/api/v1/apply?namespace=" + namespace, file);
        }
        String caller = "support VIEWER team-a team-c";

        var first = as(caller, "GET", "/api/v1/services?limit=2", "");
        var second = as(caller, "GET", "/api/v1/services?limit=2&continue=" + first.at("/metadata/continue"), "");

        assertThat(first.each("/items", "/metadata/namespace")).containsExactly("team-a", "team-a");
        assertThat(second.each("/items", "/metadata/namespace")).containsExactly("team-c", "team-c");
        assertThat(second.at("/metadata/continue")).isEmpty();
    }

    @Test
    void aWatchAcrossNamespacesTellsOnlyOfTheCallersOwnAndHidesValues() {
        rig.send("PUT", "/api/v1/namespaces/unwatched/services/early", SECRETIVE);
        try (var lines = rig.lines("/api/v1/services?watch=true", Grant.HEADER, "support VIEWER watched")) {
            Iterator<String> data =
                    lines.filter(line -> line.startsWith("data:")).iterator();
            assertThat(data.next()).contains("SYNCED");

            rig.send("PUT", "/api/v1/namespaces/unwatched/services/late", SECRETIVE);
            rig.send("PUT", "/api/v1/namespaces/watched/services/mine", SECRETIVE);

            assertThat(data.next()).contains("ADDED", "\"mine\"", "PASSWORD").doesNotContain("s3cret");
        }
    }

    @Test
    void oneDocumentInAnotherNamespaceRefusesTheFileAndTellsNothingOfThatNamespace() {
        rig.send("PUT", "/api/v1/namespaces/theirs/services/beta-cart", manifest("beta-cart", "1", ""));
        String clashing = manifest("cart\n  namespace: theirs", "1", "traffic: [{tag: beta, percent: 100}]");
        String file = manifest("own", "1", "") + "---\n" + clashing;

        for (String query : List.of("", "&dryRun=true")) {
            var answer = as("ci DEPLOYER ours", "POST", "/api/v1/apply?namespace=ours" + query, file);
            assertThat(answer.status()).isEqualTo(403);
            assertThat(answer.at("/detail"))
                    .isEqualTo("The token 'ci' has no access to namespace 'theirs', only to ours.");
        }
        assertThat(rig.get("/api/v1/namespaces/ours/services/own").status()).isEqualTo(404);
        assertThat(as("ci DEPLOYER ours", "PUT", "/api/v1/namespaces/ours/services/cart", clashing)
                        .status())
                .isEqualTo(422);
        assertThat(as("ci DEPLOYER ours", "POST", "/api/v1/apply?namespace=ours", clashing.replace("theirs", "ours"))
                        .status())
                .isEqualTo(200);
    }

    @Test
    void everyRouteRefusesAStrangerToItsNamespaceAndEveryWriteAViewer() {
        List<String> routes = routes();
        assertThat(routes).hasSizeGreaterThan(12);
        for (String route : routes) {
            String method = route.split(" ")[0];
            String path = route.split(" ")[1].replaceAll("\\{\\w+}", "default");
            if (route.contains("{namespace}")) {
                assertThat(as("ci DEPLOYER other", method, path, "").status())
                        .as(route)
                        .isEqualTo(403);
            }
            if (!method.equals("GET")) {
                assertThat(as(VIEWER, method, path + "?dryRun=true", "").status())
                        .as(route)
                        .isEqualTo(403);
            }
        }
    }

    @Test
    void aViewerReadsNeitherAnAppsValuesNorItsLastWordsOnAnyRoute() {
        assertThat(rig.put("secretive", SECRETIVE).status()).isEqualTo(201);
        ServicePlan plan = rig.plan("secretive", "secretive-00001");
        var crash = new Fault(Fault.Kind.CRASH, "ExitCode3", "Container app exited with code 3: bad key:\nlast-words");
        var pods = new RevisionCapacity(plan.revisions().get(0).id(), 1, 0, false, Map.of(), crash, null);
        rig.report(new ServiceCapacity(plan.service(), 0, List.of(pods), Story.idle(Instant.now())));
        soon(() -> assertThat(rig.service("secretive/events").text()).contains("last-words"));

        assertThat(allReadBy("ci DEPLOYER default")).contains("s3cret", "last-words");
        assertThat(allReadBy(VIEWER))
                .doesNotContain("s3cret", "last-words")
                .contains("PASSWORD", "vault", "\"17\"", "/ready?", "Container app exited with code 3.");
        assertThat(rig.get(SERVICES + "/secretive", Grant.HEADER, VIEWER, "Accept", "application/yaml")
                        .text())
                .contains("value: (hidden from viewers)")
                .doesNotContain("s3cret", "last-words");
    }

    @Test
    void whatAViewerReadCannotReplaceTheRealValues() {
        rig.put("copied", SECRETIVE);

        var answer =
                rig.put("copied", as(VIEWER, "GET", SERVICES + "/copied", "").text());

        assertThat(answer.status()).isEqualTo(422);
        assertThat(answer.at("/detail")).contains("read it again as a deployer");
    }

    @Test
    void eventsAndRolloutsNameTheTokenThatAsked() {
        String service = SERVICES + "/signed";
        as("first DEPLOYER *", "PUT", service, manifest("signed", "1", ""));
        rig.bringUp("signed");
        as("second DEPLOYER *", "PUT", service, manifest("signed", "2", ""));
        as("third DEPLOYER *", "POST", service + "/rollouts/abort", "");
        as("fourth DEPLOYER *", "POST", service + "/rollouts/retry", "");

        soon(() -> assertThat(rig.service("signed/rollouts").each("/items", "/actor"))
                .containsExactly("fourth", "second"));
        assertThat(rig.service("signed/events").each("/items", "/actor"))
                .filteredOn(actor -> !actor.isEmpty())
                .containsExactly("first", "second", "third", "fourth");
    }

    String allReadBy(String caller) {
        return routes().stream()
                .filter(route -> route.startsWith("GET "))
                .map(route -> route.substring("GET ".length())
                        .replace("{namespace}", "default")
                        .replace("{name}", "secretive")
                        .replace("{host}", "secretive.example.org")
                        .replace("{revision}", "secretive-00001"))
                .map(path -> as(caller, "GET", path, "").text())
                .collect(joining());
    }

    List<String> routes() {
        return rig.routes().stream().filter(route -> route.contains(" /api/")).toList();
    }

    Rig.Answer as(String caller, String method, String path, String body) {
        return rig.send(method, path, body, Grant.HEADER, caller);
    }
}
