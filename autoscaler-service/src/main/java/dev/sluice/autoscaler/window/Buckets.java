package dev.sluice.autoscaler.window;

import dev.sluice.contract.plan.Scaling;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** One value per second over a window, averaged as Knative does. */
public final class Buckets {
    private static final long NEVER = Long.MIN_VALUE / 2;

    /** Fewer seconds than this show only noise. */
    private static final int SHORTEST_QUARTER = 5;

    private final double[] values;
    private long firstWrite = NEVER;
    private long lastWrite = NEVER;

    /** The values from second {@code from} on. Trailing zeros count as one, so an idle window's memory stays the same. */
    public record Memory(long from, List<Float> values) {}

    public Buckets(int seconds) {
        values = new double[seconds];
    }

    int seconds() {
        return values.length;
    }

    public void add(long second, double value) {
        if (second <= lastWrite - values.length) {
            return;
        }
        if (second - lastWrite >= values.length) {
            Arrays.fill(values, 0);
            firstWrite = second;
        } else {
            for (long skipped = lastWrite + 1; skipped <= second; skipped++) {
                values[slot(skipped)] = 0;
            }
        }
        firstWrite = Math.min(firstWrite, second);
        lastWrite = Math.max(lastWrite, second);
        values[slot(second)] += value;
    }

    /** Writes the next second. Seconds that were missed, as in a restart, repeat the last value: silence isn't zero. */
    public void append(long second, double value) {
        if (second <= lastWrite) {
            return;
        }
        double last = values[slot(lastWrite)];
        for (long missed = Math.max(lastWrite + 1, second - values.length); last > 0 && missed < second; missed++) {
            add(missed, last);
        }
        add(second, value);
    }

    /** The average over the {@code width} seconds that end with {@code now}. */
    public double average(Scaling.Averaging averaging, int width, long now) {
        long from = Math.max(firstWrite, Math.max(now, lastWrite) - width + 1);
        if (lastWrite < from) {
            return 0;
        }
        double smoothing = smoothing(width);
        double sum = 0;
        for (long second = from; second <= lastWrite; second++) {
            double weight = switch (averaging) {
                case LINEAR -> 1.0 / (lastWrite - from + 1);
                case WEIGHTED_EXPONENTIAL -> smoothing * Math.pow(1 - smoothing, (double) (now - second));
            };
            sum += weight * values[slot(second)];
        }
        return sum;
    }

    /**
     * Where the values will be {@code ahead} seconds after the last, if they go on rising as they have through the whole
     * window; 0 if they haven't. A step is no rise, since it leaves at least two quarters of the window level.
     */
    public double forecast(double ahead) {
        int quarter = values.length / 4;
        if (quarter < SHORTEST_QUARTER || lastWrite - firstWrite < 4L * quarter - 1) {
            return 0;
        }
        double[] means = new double[4];
        for (int age = 0; age < 4 * quarter; age++) {
            means[age / quarter] += values[slot(lastWrite - age)] / quarter;
        }
        double leastRise = Math.min(means[0] - means[1], Math.min(means[1] - means[2], means[2] - means[3]));
        double rise = Math.min((means[0] - means[3]) / 3, 3 * leastRise);
        return rise > 0 ? means[0] + rise * (0.5 + ahead / quarter) : 0;
    }

    /** The newest second's weight, chosen so that the seconds beyond the window would weigh 0.0001 in all. */
    static double smoothing(int width) {
        return Math.max(0.2, 1 - Math.pow(0.0001, 1.0 / width));
    }

    public Memory memory() {
        long from = Math.max(firstWrite, lastWrite - values.length + 1);
        long lastBusy = lastWrite;
        while (lastBusy >= from && values[slot(lastBusy)] == 0) {
            lastBusy--;
        }
        if (lastBusy < from) {
            return new Memory(0, List.of());
        }
        return new Memory(
                from,
                LongStream.rangeClosed(from, Math.min(lastWrite, lastBusy + 1))
                        .mapToObj(second -> (float) values[slot(second)])
                        .toList());
    }

    public void restore(Memory memory) {
        long second = memory.from();
        for (float value : memory.values()) {
            add(second++, value);
        }
    }

    private int slot(long second) {
        return Math.floorMod(second, values.length);
    }
}
