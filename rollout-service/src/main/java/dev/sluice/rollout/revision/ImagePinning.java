package dev.sluice.rollout.revision;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.contract.Decision;
import dev.sluice.rollout.manifest.Image;
import dev.sluice.rollout.manifest.Template;
import dev.sluice.rollout.status.Condition;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Keeps a moved tag from changing a revision. Sluice has no registry credentials, so the node resolves the tag: the
 * first pod pulls afresh, and every later one runs the digest that the first reported.
 */
@Decision
public final class ImagePinning {
    private static final String UNPINNED = "";

    private ImagePinning() {}

    /** The first report for a container stands for good. */
    static Map<String, String> pins(Template template, Map<String, String> known, Map<String, String> imageIds) {
        if (known.keySet().containsAll(imageIds.keySet())) {
            return known;
        }
        Map<String, String> pins = new TreeMap<>(known);
        template.pulledImages().forEach((container, image) -> {
            String reported = imageIds.get(container);
            if (reported != null) {
                pins.putIfAbsent(container, digestToPin(image, reported));
            }
        });
        return pins;
    }

    /** The digest of each container that has one, whether the user wrote it or a pod reported it. */
    public static Map<String, String> digests(Revision revision) {
        Map<String, String> digests = new TreeMap<>();
        revision.template().pulledImages().forEach((container, image) -> {
            String digest = requireNonNullElse(
                    Image.parse(image).digest(), revision.findings().pins().getOrDefault(container, UNPINNED));
            if (!digest.equals(UNPINNED)) {
                digests.put(container, digest);
            }
        });
        return digests;
    }

    public static String pinned(String image, String digest) {
        return Image.parse(image).repository() + "@" + digest;
    }

    /** For a container whose user chose none. Only a tag that nobody has resolved yet is worth asking about. */
    public static String pullPolicy(String image, boolean pulledBefore, Set<String> localRegistries) {
        Image name = Image.parse(image);
        return pulledBefore || name.digest() != null || localRegistries.contains(name.registry())
                ? "IfNotPresent"
                : "Always";
    }

    static Optional<Condition> condition(Revision revision) {
        String type = "ImagePinned";
        Map<String, String> open = revision.template().pulledImages();
        if (open.isEmpty()) {
            return Optional.empty();
        }
        open.keySet().removeAll(digests(revision).keySet());
        if (open.isEmpty()) {
            return Optional.of(Condition.met(type).asInfo());
        }
        String unpinned = open.entrySet().stream()
                .filter(container -> revision.findings().pins().containsKey(container.getKey()))
                .map(Map.Entry::getValue)
                .collect(joining(", "));
        return Optional.of(
                unpinned.isEmpty()
                        ? Condition.unknown(type, "ResolvingDigests", "The first pod to pull the image will pin it.")
                                .asInfo()
                        : Condition.unmet(
                                        type,
                                        "Unpinned",
                                        unpinned
                                                + " is unpinned, since the node reported no digest from that repository. If the tag moves, new pods may run another image.")
                                .asWarning());
    }

    /** A node knows one image under many names, and a digest from another repository can't be pulled from this one. */
    private static String digestToPin(String requested, String imageId) {
        String name = imageId.replaceFirst("^[a-z-]+://", "");
        Image reported = Image.parse(name);
        boolean same = Image.wellFormed(name)
                && reported.fullRepository().equals(Image.parse(requested).fullRepository());
        return same ? requireNonNullElse(reported.digest(), UNPINNED) : UNPINNED;
    }
}
