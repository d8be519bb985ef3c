package dev.sluice.rollout.walk;

import dev.sluice.contract.plan.Walk;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Shares out the pods of a walk: a floor for each revision and, where the surge is too small for both sides, a ceiling. */
public final class Budget {
    private final Load load;
    private final Set<String> walkers;
    private final int needed;
    private final int surge;

    /** {@code walkers} are the revisions that have traffic at the walk's start, at its end, or on its way back. */
    public Budget(Load load, MaxSurge maxSurge, Set<String> walkers, Shares end) {
        this.load = load;
        this.walkers = walkers;
        int atEnd = end.revisions().stream()
                .map(load::side)
                .mapToInt(side -> Math.max(side.firstScale(), load.podsToReserve(side, end.of(side.revision()))))
                .sum();
        int forLoad = walkers.stream()
                .mapToInt(revision -> load.side(revision).withinMaximum(load.loadPods()))
                .max()
                .orElse(0);
        this.needed = Math.max(Math.max(load.basePods(), forLoad), atEnd);
        this.surge = maxSurge.pods(needed);
    }

    /** Whether one side has to shrink before the other can grow. */
    public boolean isTight() {
        return surge < needed;
    }

    public Walk walk(Stride stride, Duration warmUp) {
        Map<String, Integer> ceilings = isTight() ? ceilings(stride) : roomyCeilings(stride);
        Map<String, Walk.Bounds> bounds = new TreeMap<>();
        for (String revision : walkers) {
            int ceiling = ceilings.getOrDefault(revision, Integer.MAX_VALUE);
            bounds.put(revision, new Walk.Bounds(Math.min(ceiling, floor(revision, stride)), ceiling));
        }
        int bystanders = load.sides().values().stream()
                .filter(side -> !walkers.contains(side.revision()))
                .mapToInt(Side::pods)
                .sum();
        return new Walk(needed + surge + bystanders, warmUp, bounds);
    }

    private int floor(String revision, Stride stride) {
        return load.podsFor(load.side(revision), stride.mostOf(revision));
    }

    /** With room for both sides, a giver only mustn't keep a surplus in the room that a receiver's floor needs. */
    private Map<String, Integer> roomyCeilings(Stride stride) {
        int left = needed
                + surge
                - walkers.stream().mapToInt(revision -> floor(revision, stride)).sum();
        return stride.now().above(stride.end()).stream()
                .filter(walkers::contains)
                .collect(Collectors.toMap(
                        giver -> giver, giver -> Math.max(1, floor(giver, stride) + Math.max(0, left))));
    }

    /** Receivers keep what serves, givers what their share needs, and receivers get the rest: at least one at a time. */
    private Map<String, Integer> ceilings(Stride stride) {
        List<String> receivers = walkers.stream().filter(stride::receives).toList();
        List<String> others = walkers.stream()
                .filter(revision -> !stride.receives(revision))
                .sorted(Comparator.comparingInt(
                        revision -> stride.now().of(revision) - stride.end().of(revision)))
                .toList();
        var allotment = new Allotment(needed + surge);
        receivers.forEach(
                revision -> allotment.raise(revision, load.side(revision).readyPods()));
        others.forEach(revision -> allotment.raise(
                revision, load.podsToReserve(load.side(revision), stride.now().of(revision))));
        for (String revision : receivers) {
            Side side = load.side(revision);
            allotment.raise(revision, Math.max(side.firstScale(), floor(revision, stride)));
            int essential = Math.max(1, load.podsFor(side, stride.goal().of(revision)));
            if (side.readyPods() < essential && allotment.of(revision) <= side.readyPods()) {
                others.stream()
                        .filter(giver -> stride.now().of(giver) > stride.end().of(giver) && allotment.of(giver) > 0)
                        .max(Comparator.comparingInt(allotment::of))
                        .ifPresent(giver -> allotment.transferOne(giver, revision));
            }
        }
        others.stream()
                .filter(revision -> stride.mostOf(revision) > 0)
                .forEach(revision -> allotment.raise(revision, Integer.MAX_VALUE));
        return allotment.pods;
    }

    private static final class Allotment {
        private final Map<String, Integer> pods = new TreeMap<>();
        private int left;

        Allotment(int budget) {
            left = budget;
        }

        int of(String revision) {
            return pods.getOrDefault(revision, 0);
        }

        void raise(String revision, int wanted) {
            int more = Math.max(0, Math.min(left, wanted - of(revision)));
            pods.merge(revision, more, Integer::sum);
            left -= more;
        }

        void transferOne(String giver, String receiver) {
            pods.merge(giver, -1, Integer::sum);
            pods.merge(receiver, 1, Integer::sum);
        }
    }
}
