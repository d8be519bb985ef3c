package dev.sluice.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.autoscaler.scale.ScaleDecision;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each seed picks an app, its settings, its traffic and a run of faults. The design's rules are checked at every step,
 * and once the faults end, everything must heal. Replay one seed with -Dseed=N, or try more with -Dseeds=N.
 */
class SeededFaultsTest {
    static final int STORM_SECONDS = 120;

    static LongStream seeds() {
        Long one = Long.getLong("seed");
        return one != null ? LongStream.of(one) : LongStream.rangeClosed(1, Long.getLong("seeds", 300));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noRequestIsLostAndEverythingHeals(long seed) {
        var random = new SplittableRandom(seed);
        int minScale = random.nextInt(3) == 0 ? random.nextInt(3) : 0;
        World world = storm(seed, random, minScale);

        assertThat(world.runFor(STORM_SECONDS + 150).clients().unserved())
                .as("lost, seed %d", seed)
                .isZero();
        assertThat(world.runFor(150).pods()).as("pods at rest, seed %d", seed).isEqualTo(minScale + standby(seed));
        assertThat(world.parked()).as("parked, seed %d", seed).hasSize(standby(seed));
        assertThat(world.deployments().ready().holds())
                .as("%s, seed %d", world.deployments().ready(), seed)
                .isTrue();
    }

    @Test
    void aSeedReplaysExactly() {
        List<List<ScaleDecision>> runs = Stream.generate(
                        () -> storm(5, new SplittableRandom(5), 0).runFor(200))
                .limit(2)
                .map(world -> world.sluice().database().decisions())
                .toList();

        assertThat(runs.get(0)).hasSizeGreaterThan(5).isEqualTo(runs.get(1));
    }

    static World storm(long seed, SplittableRandom random, int minScale) {
        World world = World.seeded(seed);
        for (int more = random.nextInt(3); more > 0; more--) {
            world.addActivator();
        }
        var settings = new Settings()
                .scale(minScale, random.nextBoolean() ? 0 : random.nextInt(20, 40))
                .initialScale(random.nextInt(3))
                .standby(standby(seed))
                .window(random.nextInt(6, 40))
                .scaleDownDelay(random.nextBoolean() ? 0 : random.nextInt(60));
        int width = random.nextInt(1, 8);
        switch (random.nextInt(3)) {
            case 0 -> settings.hardLimit(width);
            case 1 -> settings.target(width);
            default -> settings.requestsPerSecond(5 * width);
        }
        // Its revisions differ in speed, and this is about requests and not about verdicts.
        settings.rollout("latency-margin", "100000");
        settings.rollout("max-surge", List.of("100%", "100%", "25%", "1", "0").get(random.nextInt(5)));
        world.deploy(app(random), settings).runFor(1);
        for (int at = 0; at < STORM_SECONDS; at += 20) {
            int rate = random.nextInt(3) == 0 ? 0 : random.nextInt(1, 25);
            world.time().after(at, () -> world.clients().sendAtRandom(rate, 20));
        }
        for (int faults = random.nextInt(4, 14); faults > 0; faults--) {
            world.time().after(random.nextDouble(STORM_SECONDS), () -> inject(world, settings, random));
        }
        return world;
    }

    /** Every third seed keeps one to four. */
    static int standby(long seed) {
        return seed % 3 == 0 ? 1 + Math.floorMod(seed, 4) : 0;
    }

    static App app(SplittableRandom random) {
        return new App()
                .startingIn(random.nextDouble(0.2, 15))
                .serving(random.nextDouble(0.01, 0.6))
                .withJitter(0.5);
    }

    static void inject(World world, Settings settings, SplittableRandom random) {
        double seconds = random.nextDouble(0.1, 12);
        SimulatedActivator activator =
                world.activators().get(random.nextInt(world.activators().size()));
        Optional<SimulatedPod> pod =
                world.cluster().pods().stream().skip(random.nextInt(3)).findFirst();
        switch (random.nextInt(13)) {
            case 0 -> world.sluice().killFor(seconds);
            case 1 -> world.sluice().stallGateway(seconds);
            case 2 -> world.sluice().stallReports(seconds);
            case 3 -> activator.mute(seconds);
            case 4 -> activator.stallFeed(seconds);
            case 5 -> pod.ifPresent(victim -> world.cluster().evict(victim, 300));
            case 6 -> pod.filter(victim -> victim.inFlight() == 0).ifPresent(world.cluster()::crash);
            case 7 -> world.addActivator();
            case 8 -> world.deployments().killFor(seconds);
            case 9 -> pod.filter(victim -> victim.inFlight() == 0).ifPresent(world.cluster()::lose);
            case 10 -> {
                boolean spare = world.activators().get(0) != activator;
                if (spare
                        && activator.waiting() == 0
                        && world.cluster().pods().stream().noneMatch(activator::hasRequestsIn)) {
                    activator.kill();
                }
            }
            default -> world.deploy(app(random), settings);
        }
    }
}
