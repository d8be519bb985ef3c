package dev.sluice.rollout.input;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the word that someone meant. */
public final class Spelling {
    private Spelling() {}

    /** The known word that is closest, ignoring case and dashes, if one is close enough to be a slip. */
    public static Optional<String> nearest(String word, Collection<String> known) {
        String typed = bare(word);
        var distance = new LevenshteinDistance(Math.min(3, 1 + typed.length() / 4));
        return known.stream()
                .filter(candidate -> distance.apply(typed, bare(candidate)) >= 0)
                .min(Comparator.comparing((String candidate) -> distance.apply(typed, bare(candidate)))
                        .thenComparing(Comparator.naturalOrder()));
    }

    /** The end of a complaint about an unknown word: the likely one, or else all that would do. */
    public static String advice(String word, Collection<String> known) {
        return nearest(word, known)
                .map(meant -> "did you mean '" + meant + "'?")
                .orElseGet(
                        () -> known.isEmpty() ? "remove it" : "use one of: " + String.join(", ", new TreeSet<>(known)));
    }

    public static String bare(String word) {
        return word.replace("-", "").replace("_", "").toLowerCase(Locale.ROOT);
    }
}
