package dev.sluice.contract.leader;

import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Whether this replica of a controller leads. It is elected at most once: a deposed leader ends, and its next run
 * stands by with nothing left over. All that it writes carries its epoch, by which a successor fences it out.
 */
public final class Leadership {
    /** The epoch of the only replica, which has nobody to fence out and is never refused. */
    public static final long UNCONTESTED = 0;

    /** Carries the caller's epoch. */
    public static final String HEADER = "Sluice-Epoch";

    private final Consumer<String> end;
    private final List<Runnable> duties = new ArrayList<>();
    private final Sinks.Many<Boolean> upheavals = Sinks.many().multicast().directBestEffort();
    private volatile State state = State.STANDING_BY;
    private volatile long epoch = UNCONTESTED;
    private volatile long lookedAt;
    private volatile @Nullable URI leader;

    private enum State {
        STANDING_BY,
        LEADING,
        DEPOSED
    }

    /** {@code end} is told why this replica must end. */
    Leadership(Consumer<String> end) {
        this.end = end;
    }

    /** The only replica, which leads from its start. */
    public static Leadership uncontested() {
        var only = new Leadership(why -> {});
        only.elect(UNCONTESTED);
        return only;
    }

    /** Runs {@code duty} once this replica leads, which may be now. It must not block. */
    public synchronized void whenElected(Runnable duty) {
        if (state == State.LEADING) {
            duty.run();
        } else {
            duties.add(duty);
        }
    }

    /** False also for a leader that was frozen for as long as its lease, until it has looked at the lease again. */
    public boolean leads() {
        return state == State.LEADING
                && (epoch == UNCONTESTED
                        || Duration.ofNanos(System.nanoTime() - lookedAt).compareTo(Candidacy.LEASE) < 0);
    }

    public boolean standsBy() {
        return state == State.STANDING_BY;
    }

    public long epoch() {
        return epoch;
    }

    /** For whoever finds a higher epoch at work. */
    public synchronized void depose(String why) {
        if (state == State.LEADING && epoch != UNCONTESTED) {
            state = State.DEPOSED;
            cutStreams();
            end.accept(why);
        }
    }

    /** Whether what carries {@code theirs} comes from a leader that has since been replaced by {@code newest}. */
    public static boolean isOutdated(long theirs, long newest) {
        return theirs != UNCONTESTED && theirs < newest;
    }

    synchronized void elect(long newEpoch) {
        epoch = newEpoch;
        looked();
        state = State.LEADING;
        follow(null);
        duties.forEach(Runnable::run);
        duties.clear();
    }

    void looked() {
        lookedAt = System.nanoTime();
    }

    synchronized void follow(@Nullable URI address) {
        if (!Objects.equals(leader, address)) {
            leader = address;
            cutStreams();
        }
    }

    @Nullable
    URI leader() {
        return leader;
    }

    /** Makes followers connect again, and so find whoever leads now. */
    synchronized void cutStreams() {
        upheavals.tryEmitNext(true);
    }

    Mono<Boolean> nextUpheaval() {
        return upheavals.asFlux().next();
    }
}
