package dev.sluice.rollout.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.capacity.Observation;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.rollout.input.Documents;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.input.Violations;
import dev.sluice.rollout.manifest.Manifest;
import dev.sluice.rollout.manifest.ScaleOverrideReader;
import dev.sluice.rollout.manifest.Submission;
import dev.sluice.rollout.service.Editor;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.settings.Policies;
import dev.sluice.rollout.settings.Settings;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What must hold for every body that is sent as a manifest. */
public final class Manifests {
    private static final Policies POLICIES = Policies.of(Settings.of("example.com", Map.of()));

    private Manifests() {}

    /**
     * It is refused with a 400 or 422. Or else it gives a pod that Kubernetes' model can hold, is the same after a
     * restart, and what the API shows of it can be applied again and changes nothing.
     */
    public static void check(byte[] body) {
        checkAgainstJackson(body);
        for (Submission submission :
                accepted(() -> POLICIES.reader().readAll(body, "default")).orElse(List.of())) {
            Manifest manifest = submission.manifest();
            Service service = POLICIES.reconciler()
                    .settle(
                            new Editor("admin", Instant.EPOCH, () -> 1).apply(null, submission, name -> false),
                            new ServiceCapacity(
                                    manifest.id(),
                                    0,
                                    List.of(),
                                    new Observation(Instant.EPOCH, Instant.EPOCH, true, Map.of())),
                            Instant.EPOCH,
                            () -> 2);

            for (RevisionPlan revision :
                    throughJson(POLICIES.reconciler().plan(service)).revisions()) {
                assertThat(JsonMapper.shared()
                                .convertValue(revision.template().spec(), PodSpec.class)
                                .getContainers())
                        .isNotEmpty();
            }
            assertThat(throughJson(manifest)).as("as stored").isEqualTo(manifest);
            Object view = new Views(POLICIES.hosts()).service(service);
            for (String shown : List.of(Call.JSON.writeValueAsString(view), Call.yaml(view))) {
                assertThat(POLICIES.reader()
                                .readOne(shown.getBytes(UTF_8), manifest.id())
                                .manifest())
                        .as(shown)
                        .isEqualTo(manifest);
            }
        }
    }

    static void checkAsOtherKinds(byte[] body) {
        accepted(() -> POLICIES.mappingReader().read(body, "default", "shop.example.org"))
                .ifPresent(mapping -> assertThat(throughJson(mapping)).isEqualTo(mapping));
        accepted(() -> ScaleOverrideReader.read(body))
                .ifPresent(override -> assertThat(ScaleOverrideReader.read(Call.JSON.writeValueAsBytes(override)))
                        .isEqualTo(override));
    }

    static <T> Optional<T> accepted(Supplier<T> reading) {
        try {
            return Optional.of(reading.get());
        } catch (Refusal refusal) {
            assertThat(refusal.getStatusCode().value()).isIn(400, 422);
            assertThat(refusal.getBody().getDetail()).isNotBlank();
            return Optional.empty();
        }
    }

    /** JSON is read by a YAML parser, which must neither stumble over it nor change its text. */
    private static void checkAgainstJackson(byte[] body) {
        JsonNode json;
        try {
            json = JsonMapper.shared()
                    .readTree(UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString());
        } catch (JacksonException | CharacterCodingException notJson) {
            return;
        }
        if (json.isContainer()) {
            try {
                assertSameText(Documents.read(body, new Violations()).get(0), json);
            } catch (Refusal refusal) {
                assertThat(refusal.getBody().getDetail())
                        .containsAnyOf("appears twice", "short text", "half a character", "Nesting");
            }
        }
    }

    private static void assertSameText(Field field, JsonNode json) {
        if (json.isString()) {
            assertThat(field.value()).isEqualTo(json.stringValue());
        }
        json.forEachEntry((key, value) -> assertSameText(field.get(key), value));
        for (int i = 0; json.isArray() && i < json.size(); i++) {
            assertSameText(field.items().get(i), json.get(i));
        }
    }

    /** As the database driver sends it: a string, in UTF-8. */
    @SuppressWarnings("unchecked")
    private static <T> T throughJson(T value) {
        return (T) JsonMapper.shared()
                .readValue(JsonMapper.shared().writeValueAsString(value).getBytes(UTF_8), value.getClass());
    }
}
