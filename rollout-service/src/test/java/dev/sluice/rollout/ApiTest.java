package dev.sluice.rollout;

import static dev.sluice.rollout.Rig.SERVICES;
import static dev.sluice.rollout.Rig.manifest;
import static dev.sluice.rollout.Rig.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.plan.ServicePlan;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.core.io.ClassPathResource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ApiTest {
    final Rig rig = Rig.shared();

    @Test
    void aKnativeExportAppliesAgainAndAgain() throws IOException {
        String export = new ClassPathResource("exported.yaml").getContentAsString(UTF_8);
        var first = rig.send("POST", "/api/v1/apply", export);
        assertThat(first.status()).as(first.text()).isEqualTo(200);
        assertThat(first.at("/items/0/status/latestCreatedRevisionName")).isEqualTo("exported-00001");
        assertThat(first.text()).doesNotContain("last-applied", "0b6f6c0e");
        assertThat(rig.put("exported", export).json()).isEqualTo(first.json().at("/items/0"));
    }

    @Test
    void whatIsReadCanBeWrittenBackAsYamlOrJson() {
        var created = rig.put(
                "echo", manifest("echo", "1", "").replace("app:1", "app:1\n          args: [no, 1.10, '010', é😀]"));
        String yaml = rig.get(SERVICES + "/echo", "Accept", "application/yaml").text();
        assertThat(yaml).startsWith("apiVersion: serving.knative.dev/v1\n");
        assertThat(rig.put("echo", yaml).json()).isEqualTo(created.json());
        assertThat(rig.put("echo", created.text()).json()).isEqualTo(created.json());
    }

    @Test
    void onlyAnotherEditConflicts() {
        var read = rig.put("edited", manifest("edited", "1", ""));
        String tag = read.headers().firstValue("ETag").orElseThrow();
        rig.bringUp("edited");

        assertThat(rig.put("edited", read.text().replace("app:1", "app:2"), "If-Match", tag)
                        .status())
                .isEqualTo(200);
        assertThat(rig.put("edited", read.text().replace("app:1", "app:3")).status())
                .isEqualTo(409);
        assertThat(rig.put("edited", manifest("edited", "3", ""), "If-Match", tag)
                        .status())
                .isEqualTo(412);
        assertThat(rig.put("edited", manifest("edited", "3", ""), "If-None-Match", "*")
                        .status())
                .isEqualTo(412);
        assertThat(rig.send("DELETE", SERVICES + "/edited", "", "If-Match", tag).status())
                .isEqualTo(412);
        assertThat(rig.service("edited").at("/metadata/generation")).isEqualTo("2");
    }

    @Test
    void aDryRunAnswersWithTheDefaultsAndStoresNothing() {
        var answer = rig.put("dry?dryRun=All", manifest("dry", "1", ""));
        assertThat(answer.at("/spec/template/spec/timeoutSeconds")).isEqualTo("300");
        assertThat(rig.put("dry?dryrun=true", manifest("dry", "1", "")).at("/detail"))
                .contains("did you mean 'dryRun'?");
        assertThat(rig.service("dry").status()).isEqualTo(404);
    }

    @Test
    void anErrorListsEveryFaultyFieldWithItsLine() {
        var answer = rig.put("faulty", manifest("faulty", "1", "trafic: []").replace("image:", "imgae:"));
        assertThat(answer.status()).isEqualTo(422);
        assertThat(answer.headers().firstValue("Content-Type")).contains("application/problem+json");
        assertThat(answer.each("/errors", "/field"))
                .containsExactly(
                        "spec.template.spec.containers[0].imgae",
                        "spec.template.spec.containers[0].image",
                        "spec.trafic");
        assertThat(answer.each("/errors", "/line")).containsExactly("9", "9", "10");
        assertThat(rig.put("faulty", "#".repeat((1 << 20) + 1)).status()).isEqualTo(413);
    }

    @Test
    void twoServicesNeverShareAHostAndAFileAppliesWholeOrNotAtAll() {
        String tagged = manifest("cart", "1", "traffic: [{tag: beta, percent: 100}]");
        var both = rig.send("POST", "/api/v1/apply", tagged + "---\n" + manifest("beta-cart", "1", ""));
        assertThat(both.status()).isEqualTo(409);
        assertThat(both.at("/detail")).contains("belongs to service default/cart");
        assertThat(rig.service("cart").status()).isEqualTo(404);

        assertThat(rig.put("beta-cart", manifest("beta-cart", "1", "")).status())
                .isEqualTo(201);
        assertThat(rig.put("cart", tagged).at("/errors/0/field")).isEqualTo("spec.traffic[0].tag");
        rig.send("DELETE", SERVICES + "/beta-cart", "");
        assertThat(rig.put("cart", tagged).status()).isEqualTo(201);
    }

    @Test
    void listsArePagedAndSelected() {
        String file = Stream.of("a", "b", "c", "d", "e")
                .map(name ->
                        manifest(name + "\n  labels: {paged: " + (name.equals("b") ? "other" : "some") + "}", "1", ""))
                .collect(joining("---\n"));
        rig.send("POST", "/api/v1/apply?namespace=paged", file);
        rig.send("POST", "/api/v1/apply?namespace=paged-too", manifest("f", "1", ""));

        assertThat(rig.get("/api/v1/namespaces/paged/services").each("/items", "/metadata/name"))
                .containsExactly("a", "b", "c", "d", "e");
        String list = "/api/v1/services?limit=2&labelSelector=paged,paged%20notin%20(other)";
        var first = rig.get(list);
        var second = rig.get(list + "&continue=" + first.at("/metadata/continue"));
        assertThat(first.each("/items", "/metadata/name")).containsExactly("a", "c");
        assertThat(second.each("/items", "/metadata/name")).containsExactly("d", "e");
        assertThat(second.at("/metadata/continue")).isEmpty();
        assertThat(rig.get("/api/v1/services?labelSelector=paged=other").each("/items", "/metadata/name"))
                .containsExactly("b");
        assertThat(rig.get("/api/v1/services?labelSelector=paged%20in%20(some,other)")
                        .each("/items", "/metadata/name"))
                .containsExactly("a", "b", "c", "d", "e");
        assertThat(rig.get("/api/v1/services?labelSelector=a%3Eb").status()).isEqualTo(400);
    }

    @Test
    @Timeout(60)
    void aWatchTellsWhatIsAndThenWhatChanges() {
        rig.put("watched", manifest("watched", "1", ""));
        try (Stream<String> lines = rig.lines(SERVICES + "/watched?watch=true")) {
            Iterator<String> data =
                    lines.filter(line -> line.startsWith("data:")).iterator();
            assertThat(data.next()).contains("\"ADDED\"", "watched-00001");
            assertThat(data.next()).contains("\"SYNCED\"");
            rig.put("watched-not", manifest("watched-not", "1", ""));
            rig.put("watched", manifest("watched", "2", ""));
            assertThat(data.next()).contains("\"MODIFIED\"", "watched-00002");
            rig.send("DELETE", SERVICES + "/watched", "");
            assertThat(data.next()).contains("\"DELETED\"");
        }
    }

    @Test
    void aRevisionsBoundsAreOverriddenAndLiftedWithNoNewRevision() {
        rig.put("scaled", manifest("scaled", "1", ""));
        String scale = SERVICES + "/scaled/revisions/scaled-00001/scale";
        assertThat(rig.service("scaled/revisions/scaled-00002").status()).isEqualTo(404);
        assertThat(rig.send("DELETE", scale.replace("00001", "00002"), "").status())
                .isEqualTo(404);

        assertThat(rig.send("PUT", scale, "{\"minScale\": 5, \"maxScale\": 2}").status())
                .isEqualTo(422);
        assertThat(rig.send("PUT", scale, "{\"minscale\": 5}").at("/detail")).contains("did you mean 'minScale'?");
        assertThat(rig.send("PUT", scale, "{\"minScale\": 3}").at("/status/scaleOverride/minScale"))
                .isEqualTo("3");
        soon(() -> assertThat(rig.plan("scaled", "scaled-00001")
                        .revisions()
                        .get(0)
                        .scaling()
                        .minScale())
                .isEqualTo(3));

        assertThat(rig.send("DELETE", scale, "").text()).doesNotContain("scaleOverride");
        soon(() -> assertThat(rig.plan("scaled", "scaled-00001")
                        .revisions()
                        .get(0)
                        .scaling()
                        .minScale())
                .isZero());
        assertThat(rig.service("scaled/events").each("/items", "/reason"))
                .containsExactly("Created", "ScaleOverridden", "ScaleOverrideLifted");
    }

    @Test
    void theApiAndTheFeedNeedTheToken() {
        assertThat(rig.get(SERVICES, "Authorization", "Bearer wrong").status()).isEqualTo(401);
        assertThat(rig.get(ServicePlan.FEED, "Authorization", "Bearer wrong").status())
                .isEqualTo(401);
    }

    @Test
    void theOpenApiDocumentCoversEveryRoute() {
        JsonNode document = JsonMapper.shared()
                .valueToTree(new Yaml().load(rig.get("/api/v1/openapi.yaml").text()));
        List<String> routes = rig.routes();
        routes.removeIf(route -> route.contains(" /internal/"));
        List<String> documented = document.get("paths")
                .propertyStream()
                .flatMap(path -> path.getValue().propertyNames().stream()
                        .map(method -> method.toUpperCase(Locale.ROOT) + " " + path.getKey()))
                .toList();

        assertThat(routes).isNotEmpty().isSubsetOf(documented);
        assertThat(document.findValuesAsString("$ref"))
                .allMatch(reference -> !document.at(reference.substring(1)).isMissingNode());
    }
}
