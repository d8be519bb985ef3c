package dev.sluice.rollout.walk;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Percentages of a service's traffic by revision name. A revision with none is left out. */
public record Shares(Map<String, Integer> percents) {
    public Shares {
        percents = new TreeMap<>(percents);
        percents.values().removeIf(percent -> percent == 0);
    }

    public int of(String revision) {
        return percents.getOrDefault(revision, 0);
    }

    public Set<String> revisions() {
        return percents.keySet();
    }

    public int total() {
        return percents.values().stream().mapToInt(percent -> percent).sum();
    }

    /** The revisions that have more here than in {@code other}, the largest difference first. */
    public List<String> above(Shares other) {
        return revisions().stream()
                .filter(revision -> of(revision) > other.of(revision))
                .sorted(Comparator.comparingInt(revision -> other.of(revision) - of(revision)))
                .toList();
    }

    /** Raises a revision to {@code percent}, as far as others have more than in {@code goal}. */
    public Shares raise(String receiver, int percent, Shares goal) {
        Shares next = this;
        for (String giver : above(goal)) {
            next = next.move(giver, receiver, Math.min(percent - next.of(receiver), of(giver) - goal.of(giver)));
        }
        return next;
    }

    Shares move(String giver, String receiver, int points) {
        if (points <= 0) {
            return this;
        }
        Map<String, Integer> next = new TreeMap<>(percents);
        next.merge(giver, -points, Integer::sum);
        next.merge(receiver, points, Integer::sum);
        return new Shares(next);
    }

    @Override
    public String toString() {
        return percents.entrySet().stream()
                .map(share -> share.getValue() + "% to " + share.getKey())
                .collect(Collectors.joining(", "));
    }
}
