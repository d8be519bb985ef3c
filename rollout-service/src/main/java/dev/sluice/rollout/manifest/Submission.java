package dev.sluice.rollout.manifest;

import dev.sluice.rollout.input.Field;
import java.util.List;

/**
 * A manifest as it was sent.
 *
 * @param document where it stands in the request, for a refusal that only the stored services can give rise to
 */
public record Submission(Manifest manifest, Field document) {
    public Field name() {
        return document.get("metadata").get("name");
    }

    public Field resourceVersion() {
        return document.get("metadata").get("resourceVersion");
    }

    public Field revisionName() {
        return document.get("spec").get("template").get("metadata").get("name");
    }

    public List<Field> tags() {
        return document.get("spec").get("traffic").items().stream()
                .map(target -> target.get("tag"))
                .filter(tag -> !tag.text().isEmpty())
                .toList();
    }
}
