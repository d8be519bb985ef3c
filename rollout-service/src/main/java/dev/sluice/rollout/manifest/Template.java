package dev.sluice.rollout.manifest;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a revision is made from. Any change to it makes a new one.
 *
 * @param name the revision's name, if the user chose one
 * @param spec Knative's RevisionSpec as JSON values: a PodSpec with the request limits beside it
 */
public record Template(
        @Nullable String name, Map<String, String> labels, Map<String, String> annotations, Map<String, Object> spec) {

    /** The image that stands for a process on the gateway's machine. */
    public static final String PROCESS = "process";

    public boolean sameContentAs(Template other) {
        return equals(new Template(name, other.labels, other.annotations, other.spec));
    }

    /** The images of {@code containers} or {@code initContainers}, by container. */
    public Map<String, String> images(String list) {
        Map<String, String> images = new LinkedHashMap<>();
        if (spec.get(list) instanceof List<?> containers) {
            for (Object each : containers) {
                Map<?, ?> container = (Map<?, ?>) each;
                images.put(String.valueOf(container.get("name")), String.valueOf(container.get("image")));
            }
        }
        return images;
    }

    /** The images that come from a registry, by container. */
    public Map<String, String> pulledImages() {
        Map<String, String> images = images("initContainers");
        images.putAll(images("containers"));
        images.values().removeIf(PROCESS::equals);
        return images;
    }
}
