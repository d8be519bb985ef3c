package dev.sluice.activator.admission;

import dev.sluice.contract.plan.Split;
import dev.sluice.contract.route.Backend;
import org.jspecify.annotations.Nullable;

/** A request as admission sees it: waiting in a revision's lane, in a pod, or gone. */
public final class Ticket {
    /** Hears what becomes of a request that was not given a pod at once. Called from any thread; must not block. */
    public interface Holder {
        void admitted(PodState pod);

        void refused(Refusal refusal);

        /** What tells this request's user from others, if anything does. Called only while the request arrives. */
        @Nullable
        String userKey(Split.Stickiness stickiness);
    }

    final String host;
    final boolean internal;
    final long arrivedAt;
    final Holder holder;

    /** The order of arrival, which a request keeps through retries and changes of the split. */
    long number;

    /** From 0 to 99: where the request falls in whatever split its host has at the moment. */
    int draw;

    /** The draw comes from {@link #user}, and the request goes nowhere else. */
    boolean sticky;

    int user;
    long heldAt;
    long bytes;
    long boundAt;
    int tries;
    boolean answered;
    boolean stream;

    @Nullable
    Lane lane;

    @Nullable
    PodState pod;

    private volatile @Nullable Backend backend;

    /**
     * @param internal the request came through the internal listener
     * @param bytes the memory that it takes while it waits
     */
    public Ticket(String host, boolean internal, long arrivedAt, long bytes, Holder holder) {
        this.host = host;
        this.internal = internal;
        this.arrivedAt = arrivedAt;
        this.bytes = bytes;
        this.holder = holder;
    }

    /** The revision that the request is in, or was last meant for. Null if its host led nowhere. */
    public @Nullable Backend backend() {
        return backend;
    }

    void join(Lane lane) {
        this.lane = lane;
        this.backend = lane.backend();
    }
}
