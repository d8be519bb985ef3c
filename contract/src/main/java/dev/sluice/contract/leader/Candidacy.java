package dev.sluice.contract.leader;

import dev.sluice.contract.Decision;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * When a standby may take the lease. Its age is measured on this replica's own clock, from when it was first seen
 * unchanged, so clocks need not agree. Taking it too early is safe, since the epoch fences the old leader out.
 */
@Decision
final class Candidacy {
    static final Duration LEASE = Duration.ofSeconds(6);

    /** A missed renewal as well, because a firewall can refuse connections to a leader that is well. */
    private static final Duration WHEN_REFUSING = Duration.ofMillis(1500);

    private final Lease.Holder self;
    private @Nullable String version;
    private Duration unchangedSince = Duration.ZERO;

    /** Why a lease is free. */
    enum Vacancy {
        NOBODY_HOLDS_IT,
        AN_EARLIER_RUN_HELD_IT,
        ITS_HOLDER_HAS_ENDED,
        IT_EXPIRED
    }

    Candidacy(Lease.Holder self) {
        this.self = self;
    }

    /** Null while the holder is to be followed. {@code now} is monotonic. */
    @Nullable
    Vacancy vacancy(@Nullable Lease lease, Duration now, BooleanSupplier holderRefusesConnections) {
        Lease.Holder holder = lease == null ? null : lease.holder();
        if (lease == null || holder == null) {
            return Vacancy.NOBODY_HOLDS_IT;
        }
        if (holder.address().equals(self.address())) {
            return Vacancy.AN_EARLIER_RUN_HELD_IT;
        }
        if (!lease.version().equals(version)) {
            version = lease.version();
            unchangedSince = now;
        }
        Duration age = now.minus(unchangedSince);
        if (age.compareTo(LEASE) >= 0) {
            return Vacancy.IT_EXPIRED;
        }
        return age.compareTo(WHEN_REFUSING) >= 0 && holderRefusesConnections.getAsBoolean()
                ? Vacancy.ITS_HOLDER_HAS_ENDED
                : null;
    }

    /** The API server was away, so the holder couldn't renew either. It gets a whole lease to do so. */
    void lostSight() {
        version = null;
    }

    /** By the clock, so that it rises even if someone has deleted the lease. */
    static long nextEpoch(@Nullable Lease lease, Instant now) {
        return Math.max(now.toEpochMilli(), lease == null ? 0 : lease.epoch() + 1);
    }
}
