package dev.sluice.simulator;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;

/** Prints Sluice beside the baseline on the same arrivals, as a Markdown table. The argument is the seed. */
public final class Comparison {
    private static final double SERVICE_SECONDS = 0.2;
    private static final int WORKERS = 4;
    private static final int[] START_SECONDS = {1, 10, 120};

    /** Without it, the baseline asks for thousands of pods, and the totals would measure only that. */
    private static final int MAX_SCALE = 200;

    private static final List<Shape> SHAPES = List.of(
            new Shape("step", 600, second -> second < 200 ? 10 : 100),
            new Shape("ramp", 600, second -> 5 + second / 5),
            new Shape("spikes", 900, second -> second % 300 >= 150 && second % 300 < 160 ? 120 : 10),
            new Shape("daily cycle", 1800, second -> 42 - 40 * Math.cos(2 * Math.PI * second / 900)),
            new Shape("sparse", 3600, second -> 0.01));

    private record Shape(String name, int seconds, DoubleUnaryOperator rate) {}

    /** Seconds that requests spent queueing, and pod-seconds above what the load needs, each summed. */
    public record Cost(double queueing, double excess) {}

    /** One traffic shape, start time and kind of limit. */
    public record Row(String name, Cost knative, Cost sluice) {}

    private Comparison() {}

    public static void main(String[] args) {
        List<Row> rows = new ArrayList<>(rows(args.length == 0 ? 1 : Long.parseLong(args[0])));
        rows.add(total(rows));
        System.out.println(
                "| Traffic, start, limit | Queueing s: baseline | Sluice | Excess pod-s: baseline | Sluice |");
        System.out.println("|---|--:|--:|--:|--:|");
        for (Row row : rows) {
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %,.0f | %,.0f | %,.0f |%n",
                    row.name(),
                    row.knative().queueing(),
                    row.sluice().queueing(),
                    row.knative().excess(),
                    row.sluice().excess());
        }
    }

    public static List<Row> rows(long seed) {
        List<Row> rows = new ArrayList<>();
        for (Shape shape : SHAPES) {
            for (int start : START_SECONDS) {
                for (boolean hard : new boolean[] {true, false}) {
                    rows.add(new Row(
                            "%s, %d s, %s".formatted(shape.name(), start, hard ? "hard" : "soft"),
                            cost(World.withKnative(seed), shape, start, hard),
                            cost(World.seeded(seed), shape, start, hard)));
                }
            }
        }
        return rows;
    }

    public static Row total(List<Row> rows) {
        return new Row("**all**", sum(rows, Row::knative), sum(rows, Row::sluice));
    }

    private static Cost sum(List<Row> rows, Function<Row, Cost> side) {
        return new Cost(
                rows.stream().map(side).mapToDouble(Cost::queueing).sum(),
                rows.stream().map(side).mapToDouble(Cost::excess).sum());
    }

    private static Cost cost(World world, Shape shape, int start, boolean hard) {
        var app = new App()
                .startingIn(start)
                .serving(SERVICE_SECONDS)
                .withJitter(0.3)
                .withWorkers(WORKERS);
        var settings = hard ? new Settings().hardLimit(WORKERS) : new Settings().target(WORKERS);
        int begin = start + 10;
        world.deploy(app, settings.scale(0, MAX_SCALE)).runFor(begin);
        world.clients().sendAtRandom(shape.rate(), shape.seconds());
        world.runFor(shape.seconds() + 400.0);
        double excess = 0;
        for (int second = 0; second < shape.seconds(); second++) {
            double needed = Math.ceil(shape.rate().applyAsDouble(second) * SERVICE_SECONDS / (WORKERS * 0.7));
            excess += Math.max(0, world.podsBySecond().get(begin + second) - needed);
        }
        return new Cost(
                world.clients().requests().stream()
                        .mapToDouble(Request::queuedSeconds)
                        .sum(),
                excess);
    }
}
