package dev.sluice.rollout.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.rollout.input.Shape;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Generates the chart's Knative CRDs from the shape that manifests are read by. {@code -Dcrds.write} updates them. */
class CrdsTest {
    private static final Path CRDS = Path.of("../helm/sluice/crds");
    private static final String OPEN = "x-kubernetes-preserve-unknown-fields";
    private static final String READY = ".status.conditions[?(@.type=='Ready')]";

    private static final Map<String, String> COLUMNS = Map.of(
            "URL", "string .status.url",
            "LatestCreated", "string .status.latestCreatedRevisionName",
            "LatestReady", "string .status.latestReadyRevisionName",
            "Ready", "string " + READY + ".status",
            "Reason", "string " + READY + ".reason",
            "Config Name", "string .metadata.labels['serving\\.knative\\.dev/configuration']",
            "Generation", "string .metadata.labels['serving\\.knative\\.dev/configurationGeneration']",
            "Actual Replicas", "integer .status.actualReplicas",
            "Desired Replicas", "integer .status.desiredReplicas");

    record ConfigurationSpec(ServiceShape.RevisionTemplate template) {}

    record RouteSpec(List<ServiceShape.TrafficTarget> traffic) {}

    static Stream<Arguments> kinds() {
        return Stream.of(
                Arguments.of(
                        "Service",
                        "kservice,ksvc",
                        ServiceShape.Spec.class,
                        "URL,LatestCreated,LatestReady,Ready,Reason"),
                Arguments.of(
                        "Configuration",
                        "config,cfg",
                        ConfigurationSpec.class,
                        "LatestCreated,LatestReady,Ready,Reason"),
                Arguments.of("DomainMapping", "dm", DomainMappingReader.Spec.class, "URL,Ready,Reason"),
                Arguments.of("Route", "rt", RouteSpec.class, "URL,Ready,Reason"),
                Arguments.of(
                        "Revision",
                        "rev",
                        ServiceShape.RevisionSpec.class,
                        "Config Name,Generation,Ready,Reason,Actual Replicas,Desired Replicas"));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void theChartHasTheSchemaThatManifestsAreReadBy(String kind, String shortNames, Class<?> spec, String columns)
            throws IOException {
        String singular = kind.toLowerCase(Locale.ROOT);
        var root = map(
                "type", "object", "properties", map("spec", schema(spec), "status", map("type", "object", OPEN, true)));
        var version = map(
                "name",
                kind.equals("DomainMapping") ? "v1beta1" : "v1",
                "served",
                true,
                "storage",
                true,
                "subresources",
                map("status", map()),
                "additionalPrinterColumns",
                Stream.of(columns.split(",")).map(CrdsTest::column).toList(),
                "schema",
                map("openAPIV3Schema", root));
        var names = map(
                "kind",
                kind,
                "plural",
                singular + "s",
                "singular",
                singular,
                "shortNames",
                List.of(shortNames.split(",")),
                "categories",
                List.of("all", "knative", "serving"));
        var crd = map(
                "apiVersion",
                "apiextensions.k8s.io/v1",
                "kind",
                "CustomResourceDefinition",
                "metadata",
                map(
                        "name",
                        singular + "s.serving.knative.dev",
                        // Deleting a CRD deletes every object of its kind.
                        "annotations",
                        map("argocd.argoproj.io/sync-options", "Delete=false,Prune=false")),
                "spec",
                map(
                        "group",
                        "serving.knative.dev",
                        "scope",
                        "Namespaced",
                        "names",
                        names,
                        "versions",
                        List.of(version)));
        var options = new DumperOptions();
        options.setWidth(200);
        String generated =
                "# Generated by CrdsTest in rollout-service: run it with -Dcrds.write.\n" + new Yaml(options).dump(crd);

        Path file = CRDS.resolve("knative-" + singular + "s.yaml");
        if (Boolean.getBoolean("crds.write")) {
            Files.writeString(file, generated);
        }
        assertThat(file).hasContent(generated);
    }

    /** Unknown fields are kept, so that the webhook sees them and can say what was meant. */
    private static Map<String, Object> schema(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType() == List.class
                    ? map("type", "array", "items", schema(arguments[0]))
                    : map("type", "object", "additionalProperties", schema(arguments[1]));
        }
        Class<?> plain = (Class<?>) type;
        return switch (plain.getSimpleName()) {
            case "String" -> map("type", "string");
            case "Boolean" -> map("type", "boolean");
            case "Integer", "Long" -> map("type", "integer");
            case "IntOrString" -> map("x-kubernetes-int-or-string", true);
            // Also 0.5, which is neither.
            case "Quantity" -> map(OPEN, true);
            case "FieldsV1", "ObjectMeta" -> map("type", "object", OPEN, true);
            default -> {
                Map<String, Object> properties = map();
                Shape.fieldsOf(plain).forEach((name, field) -> {
                    if (field != Void.class) {
                        properties.put(name, schema(field));
                    }
                });
                yield map("type", "object", OPEN, true, "properties", properties);
            }
        };
    }

    private static Map<String, Object> column(String name) {
        String[] typeAndPath = COLUMNS.get(name).split(" ");
        return map("name", name, "type", typeAndPath[0], "jsonPath", typeAndPath[1]);
    }

    private static Map<String, Object> map(Object... keysAndValues) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            map.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return map;
    }
}
