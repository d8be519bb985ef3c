package dev.sluice.activator.admission;

import java.time.Duration;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Chooses the pod with the least work in flight, and goes gently on pods that are new. */
final class Balancer {
    /** The load of a pod that can take nothing. */
    static final int FULL = -1;

    private static final int FIRST_ALLOWANCE = 8;
    private static final double OPENING = Duration.ofSeconds(2).toNanos();
    private static final double WARM_UP = Duration.ofSeconds(10).toNanos();
    private static final double COLDEST_WEIGHT = 0.25;

    private Balancer() {}

    /** A random fraction of a request on each load breaks ties, so that a quiet service still uses all its pods. */
    static @Nullable PodState choose(
            List<PodState> pods, ToIntFunction<PodState> loadOf, long now, RandomGenerator random) {
        PodState best = null;
        double least = Double.MAX_VALUE;
        for (int i = 0; i < pods.size(); i++) {
            PodState pod = pods.get(i);
            int load = loadOf.applyAsInt(pod);
            if (load != FULL) {
                double cost = (load + random.nextDouble()) / weight(now - pod.routedAt);
                if (cost < least) {
                    least = cost;
                    best = pod;
                }
            }
        }
        return best;
    }

    /**
     * How many unanswered requests a pod without a hard limit may have. Like TCP's slow start, each answer makes room
     * for one more; time does too, for apps whose answers take long.
     */
    static long allowance(PodState pod, int softLimit, long now) {
        long opened = (long) (softLimit * Math.min(1, Math.max(0, now - pod.routedAt) / OPENING));
        return Math.min(softLimit, FIRST_ALLOWANCE + pod.answers + opened);
    }

    private static double weight(long age) {
        return age >= WARM_UP ? 1 : COLDEST_WEIGHT + (1 - COLDEST_WEIGHT) * Math.max(0, age) / WARM_UP;
    }
}
