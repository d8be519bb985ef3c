package dev.sluice.gateway.cluster.probe;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Pod;
import dev.sluice.gateway.cluster.probe.EagerProbing.Leave;
import dev.sluice.gateway.cluster.probe.Sighting.Container;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class EagerProbingTest {
    static final Instant START = Instant.parse("2027-01-01T00:00:00Z");
    static final Probe EVERY_10_S = probe(new Probe.Http(false, 8080, "/", List.of()), 0, false);

    final List<Duration> probes = new ArrayList<>();
    Instant now = START;
    EagerProbing probing;

    @Test
    void noProbeComesBeforeTheDelayAndNoneIsHeldBackByHearingOfThePodLate() {
        var random = new Random(3);
        for (int run = 0; run < 500; run++) {
            int delay = random.nextInt(60);
            Duration realStart = ofMillis(random.nextInt(1000));
            Duration heard = realStart.plusMillis(random.nextInt(random.nextBoolean() ? 1500 : 90_000));
            probes.clear();
            now = START.plus(heard);
            // As Kubernetes tells it: some time in that second.
            see(new Container("app", START.plusSeconds(1), false, false, probe(new Probe.Tcp(1), delay, false)));

            run(true, age -> Outcome.PASSED);

            Duration allowed = realStart.plusSeconds(delay);
            assertThat(probes).hasSize(1);
            assertThat(probes.get(0))
                    .isGreaterThanOrEqualTo(allowed)
                    .isLessThanOrEqualTo(heard.compareTo(allowed.plusSeconds(1)) > 0 ? heard : allowed.plusSeconds(1));
        }
    }

    @Test
    void anAppIsFoundWithinMillisecondsOfAFastStartAndTwoPercentOfASlowOne() {
        var random = new Random(5);
        for (int run = 0; run < 100; run++) {
            Duration listens = ofMillis(random.nextInt(run % 2 == 0 ? 1000 : 120_000));
            now = START;
            see(app(EVERY_10_S));

            run(true, age -> age.compareTo(listens) < 0 ? Outcome.CLOSED : Outcome.PASSED);

            assertThat(probing.pod(now).ready()).isTrue();
            assertThat(age().minus(listens).toMillis()).isBetween(0L, Math.max(3, listens.toMillis() / 50));
        }
    }

    @Test
    void anAppThatSaysNoForFortySecondsIsAskedAboutOnceASecond() {
        see(app(EVERY_10_S));

        run(true, age -> age.toSeconds() < 40 ? Outcome.FAILED : Outcome.PASSED);

        assertThat(probes).hasSizeBetween(40, 50);
    }

    @Test
    void withNoRequestWaitingOnlyAProbeWithNoPeriodIsHurriedAndOnlyAtFirst() {
        see(app(EVERY_10_S));
        assertThat(probing.next(false, now)).isEqualTo(Leave.NO_REQUEST_WAITS);

        see(app(probe(new Probe.Tcp(1), 0, true)));
        run(false, age -> Outcome.FAILED);

        assertThat(probes).hasSizeBetween(2, 10);
        assertThat(probing.next(false, now)).isEqualTo(Leave.NO_REQUEST_WAITS);
    }

    @Test
    void itNeverGoesAheadOfWhatOnlyTheKubeletKnows() {
        Container exec = new Container("side", START, false, false, probe(new Probe.Exec(List.of("true")), 0, false));

        assertThat(stepFor(sighting(0, false, true, app(EVERY_10_S), exec))).isEqualTo(Leave.ONLY_THE_KUBELET_CAN_TELL);
        assertThat(stepFor(sighting(0, false, true, app(probe(new Probe.Elsewhere("db.invalid"), 0, false)))))
                .isEqualTo(Leave.ONLY_THE_KUBELET_CAN_TELL);
        assertThat(stepFor(sighting(0, false, true, new Container("app", START, true, false, EVERY_10_S))))
                .isEqualTo(Leave.STARTUP_PROBE);
        assertThat(stepFor(sighting(0, false, false, app(EVERY_10_S)))).isEqualTo(Leave.READINESS_GATE);
        assertThat(stepFor(sighting(0, false, true, app(EVERY_10_S), new Container("side", null, false, false, null))))
                .isEqualTo(Leave.NOT_RUNNING);
    }

    @Test
    void everyContainerMustPassAsOftenAsItsProbeAsks() {
        var thrice = new Probe(new Probe.Tcp(2), Duration.ZERO, ofSeconds(10), ofSeconds(1), 3, 3, false);
        see(app(EVERY_10_S), new Container("side", START, false, false, thrice));

        run(true, age -> Outcome.PASSED);

        assertThat(probes).hasSize(4);
        assertThat(probing.pod(now).ready()).isTrue();
    }

    @Test
    void aPodFoundReadyStaysSoUntilTheKubeletHasHadItsSay() {
        see(app(EVERY_10_S));
        run(true, age -> Outcome.PASSED);

        probing = probing.seeing(sighting(0, false, true, app(EVERY_10_S)), now);
        assertThat(probing.pod(now.plusSeconds(12)).ready()).isTrue();
        assertThat(probing.pod(now.plusSeconds(30)).ready())
                .as("it never agreed")
                .isFalse();

        probing = probing.seeing(sighting(0, true, true, new Container("app", START, false, true, EVERY_10_S)), now)
                .seeing(sighting(0, false, true, app(EVERY_10_S)), now);
        assertThat(probing.pod(now).ready()).as("it agreed, then no longer").isFalse();
    }

    @Test
    void aRestartVoidsWhatWasFoundAndWhatIsStillOnItsWay() {
        see(app(EVERY_10_S));
        var sent = (EagerProbing.Send) probing.next(true, now);
        Sighting restarted = sighting(1, false, true, app(EVERY_10_S));

        assertThat(probing.after(sent, Outcome.PASSED, now)
                        .seeing(restarted, now)
                        .pod(now)
                        .ready())
                .isFalse();
        assertThat(probing.seeing(restarted, now)
                        .after(sent, Outcome.PASSED, now)
                        .pod(now)
                        .ready())
                .isFalse();
    }

    /** Follows the steps until the pod is ready or left alone. */
    void run(boolean awaited, Function<Duration, Outcome> app) {
        while (!probing.pod(now).ready()) {
            var step = probing.next(awaited, now);
            if (step instanceof EagerProbing.Wait wait) {
                now = wait.until();
            } else if (step instanceof EagerProbing.Send send) {
                probes.add(age());
                probing = probing.after(send, app.apply(age()), now);
            } else {
                return;
            }
        }
    }

    Duration age() {
        return Duration.between(START, now);
    }

    void see(Container... containers) {
        probing = EagerProbing.of(sighting(0, false, true, containers), now);
    }

    EagerProbing.Step stepFor(Sighting seen) {
        return EagerProbing.of(seen, now).next(true, now);
    }

    static Container app(Probe readiness) {
        return new Container("app", START, false, false, readiness);
    }

    static Probe probe(Probe.Check check, int delay, boolean noPeriod) {
        return new Probe(check, ofSeconds(delay), ofSeconds(noPeriod ? 1 : 10), ofSeconds(1), 1, 3, noPeriod);
    }

    static Sighting sighting(int restarts, boolean ready, boolean gatesOpen, Container... containers) {
        var revision = new RevisionId(new ServiceId("default", "shop"), "shop-00001", "r");
        var address = new Address("192.0.2.1", 8080);
        var pod = new Pod(revision, "a", "u", START, address, ready, restarts, null, false, null, Map.of(), null, null);
        return new Sighting(pod, List.of(containers), gatesOpen);
    }
}
