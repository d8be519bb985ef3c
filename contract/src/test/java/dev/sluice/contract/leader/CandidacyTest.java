package dev.sluice.contract.leader;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.leader.Candidacy.Vacancy;
import java.net.URI;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class CandidacyTest {
    static final Lease.Holder SELF = new Lease.Holder("a_2", URI.create("http://192.0.2.1:8080"));
    static final Lease.Holder OTHER = new Lease.Holder("b_1", URI.create("http://192.0.2.2:8080"));

    final Candidacy candidacy = new Candidacy(SELF);

    @Test
    void aLeaseThatIsRenewedIsNeverTakenEvenBehindAFirewall() {
        for (int second = 0; second < 60; second++) {
            assertThat(candidacy.vacancy(new Lease("v" + second, OTHER, 1), ofSeconds(second), () -> true))
                    .isNull();
        }
    }

    @Test
    void aFrozenLeaderHasItsWholeLeaseAndAnEndedOneHasNot() {
        var lease = new Lease("v", OTHER, 1);
        assertThat(candidacy.vacancy(lease, ofSeconds(100), () -> true)).isNull();
        assertThat(candidacy.vacancy(lease, ofSeconds(102), () -> true)).isEqualTo(Vacancy.ITS_HOLDER_HAS_ENDED);
        assertThat(candidacy.vacancy(lease, ofMillis(105_999), () -> false)).isNull();
        assertThat(candidacy.vacancy(lease, ofSeconds(106), () -> false)).isEqualTo(Vacancy.IT_EXPIRED);
    }

    @Test
    void anOutageOfTheApiServerDoesNotCountAgainstTheLeader() {
        var lease = new Lease("v", OTHER, 1);
        candidacy.vacancy(lease, ofSeconds(0), () -> false);
        candidacy.lostSight();

        assertThat(candidacy.vacancy(lease, ofSeconds(60), () -> false)).isNull();
    }

    @Test
    void aRestartedLeaderNeedNotWaitForItself() {
        var lease = new Lease("v", new Lease.Holder("a_1", SELF.address()), 1);

        assertThat(candidacy.vacancy(lease, ofSeconds(0), () -> false)).isEqualTo(Vacancy.AN_EARLIER_RUN_HELD_IT);
    }

    @Test
    void epochsRiseWithASlowClockAndOverADeletedLease() {
        assertThat(Candidacy.nextEpoch(new Lease("v", OTHER, 5_000), Instant.ofEpochMilli(1_000)))
                .isEqualTo(5_001);
        assertThat(Candidacy.nextEpoch(null, Instant.ofEpochMilli(9_000))).isEqualTo(9_000);
    }
}
