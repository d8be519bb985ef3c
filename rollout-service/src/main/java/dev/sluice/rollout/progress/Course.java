package dev.sluice.rollout.progress;

import dev.sluice.rollout.walk.Shares;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Where a rollout goes.
 *
 * @param back where a rollback goes
 * @param basePods the pods that carried all traffic at the start
 */
public record Course(Shares from, Shares to, Shares back, int basePods) {
    public Set<String> revisions() {
        Set<String> revisions = new TreeSet<>();
        Stream.of(from, to, back).forEach(shares -> revisions.addAll(shares.revisions()));
        return revisions;
    }
}
