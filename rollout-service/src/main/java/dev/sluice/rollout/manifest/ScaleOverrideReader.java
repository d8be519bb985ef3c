package dev.sluice.rollout.manifest;

import dev.sluice.rollout.input.Documents;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.input.Shape;
import dev.sluice.rollout.input.Violations;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** Turns a request's body into an override, or refuses it. */
public final class ScaleOverrideReader {
    private ScaleOverrideReader() {}

    public static ScaleOverride read(byte[] body) {
        var violations = new Violations();
        List<Field> documents = Documents.read(body, violations);
        Field bounds =
                Shape.conform(documents.size() == 1 ? documents.get(0) : Field.of(Map.of()), ScaleOverride.class);
        var override = new ScaleOverride(bound(bounds.get("minScale")), bound(bounds.get("maxScale")));
        violations.refuseIfAny(HttpStatus.UNPROCESSABLE_CONTENT);
        if (override.minScale() == null && override.maxScale() == null) {
            throw new Refusal(
                    HttpStatus.UNPROCESSABLE_CONTENT,
                    "Send minScale, maxScale or both, as in {\"minScale\": 3}. DELETE lifts an override.");
        }
        return override;
    }

    private static @Nullable Integer bound(Field field) {
        return field.present() ? field.whole(0, Integer.MAX_VALUE) : null;
    }
}
