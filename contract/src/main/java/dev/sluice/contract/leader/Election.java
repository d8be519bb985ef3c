package dev.sluice.contract.leader;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Competes for a lease, and renews it. A leader that can't reach the API server leads on: no other can be elected
 * without it, and one that is elected behind a partition has the higher epoch.
 */
final class Election implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Election.class);
    private static final Duration RENEW_EVERY = Duration.ofSeconds(1);
    private static final Duration LOOK_EVERY = Duration.ofMillis(400);
    private static final int CONNECT_MILLIS = 300;

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "election"));
    private final LeaseApi api;
    private final Lease.Holder self;
    private final Leadership leadership;
    private final Candidacy candidacy;
    private volatile @Nullable Lease held;
    private Duration renewedAt = now();
    private boolean failing;

    Election(LeaseApi api, Lease.Holder self, Leadership leadership) {
        this.api = api;
        this.self = self;
        this.leadership = leadership;
        this.candidacy = new Candidacy(self);
    }

    void start() {
        thread.execute(this::turn);
    }

    /** Releases the lease, so that a standby need not wait for it. */
    @Override
    public void close() {
        thread.shutdownNow();
        try {
            Lease lease = held == null ? null : api.read();
            if (lease != null && lease.isHeldBy(self)) {
                api.write(lease, null, lease.epoch());
            }
        } catch (RuntimeException e) {
            log.warn("The lease is left to expire: {}", e.toString());
        }
    }

    private void turn() {
        Duration began = now();
        try {
            if (held == null) {
                compete();
            } else {
                renew(held);
            }
            failing = false;
        } catch (RuntimeException e) {
            if (!failing && !thread.isShutdown()) {
                log.warn("Can't reach the lease, so this replica stays as it is: {}", e.toString());
            }
            failing = true;
            candidacy.lostSight();
            // Behind a partition, its followers may have a newer leader to find.
            if (held != null && now().minus(renewedAt).compareTo(Candidacy.LEASE.multipliedBy(2)) > 0) {
                renewedAt = now();
                leadership.cutStreams();
            }
        }
        // A turn that took longer than any call may was frozen on the way, and what it saw is old.
        if (now().minus(began).compareTo(Candidacy.LEASE) < 0) {
            leadership.looked();
        }
        if (!thread.isShutdown()) {
            long pause = (held == null ? LOOK_EVERY : RENEW_EVERY).toMillis();
            var unused = thread.schedule(this::turn, pause, TimeUnit.MILLISECONDS);
        }
    }

    private void compete() {
        Lease lease = api.read();
        Lease.Holder holder = lease == null ? null : lease.holder();
        Candidacy.Vacancy vacancy = candidacy.vacancy(lease, now(), () -> holder != null && refuses(holder.address()));
        if (vacancy == null) {
            leadership.follow(holder == null ? null : holder.address());
            return;
        }
        Lease won = api.write(lease, self, Candidacy.nextEpoch(lease, Instant.now()));
        if (won != null) {
            log.info("Leading in epoch {}: {}", won.epoch(), vacancy);
            held = won;
            renewedAt = now();
            leadership.elect(won.epoch());
        }
    }

    private void renew(Lease last) {
        Lease renewed = api.write(last, self, last.epoch());
        if (renewed == null) {
            // Someone else's change, or a renewal of its own whose answer was lost.
            Lease found = api.read();
            if (found != null && !found.isHeldBy(self)) {
                leadership.depose("another replica has taken the lease");
                return;
            }
            renewed = api.write(found, self, last.epoch());
        }
        if (renewed != null) {
            held = renewed;
            renewedAt = now();
        }
    }

    private static boolean refuses(URI address) {
        try (var socket = new Socket()) {
            socket.connect(new InetSocketAddress(address.getHost(), address.getPort()), CONNECT_MILLIS);
            return false;
        } catch (IOException e) {
            return e instanceof ConnectException;
        }
    }

    private static Duration now() {
        return Duration.ofNanos(System.nanoTime());
    }
}
