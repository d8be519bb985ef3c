package dev.sluice.autoscaler.activators;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Placement;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A live activator, as of its last report. */
public final class Activator {
    /** Four missed reports. */
    private static final Duration SILENT_AFTER = Duration.ofSeconds(2);

    private final Identity identity;
    private final Instant knownSince;
    private @Nullable ActivatorReport report;
    private @Nullable Instant heardAt;
    private Map<RevisionId, RevisionLoad> loads = Map.of();
    private double coveredSeconds;

    /** What must outlast a restart of the autoscaler, which may stop no pod without this activator's word. */
    public record Identity(String id, Placement placement, Address peerAddress) {}

    Activator(Identity identity, Instant now) {
        this.identity = identity;
        this.knownSince = now;
    }

    /** Takes a report, unless a newer one has overtaken it. */
    boolean accept(ActivatorReport next, Instant now) {
        if (report != null && next.sequence() <= report.sequence()) {
            return false;
        }
        report = next;
        heardAt = now;
        coveredSeconds += next.covers().toNanos() / 1e9;
        loads = next.loads().stream().collect(Collectors.toMap(RevisionLoad::revision, load -> load, (a, b) -> b));
        return true;
    }

    public Identity identity() {
        return identity;
    }

    /** This activator's own clock: the time that its reports have covered. It stands still during a silence. */
    public double coveredSeconds() {
        return coveredSeconds;
    }

    public @Nullable RevisionLoad load(RevisionId revision) {
        return loads.get(revision);
    }

    boolean isHeard(Instant now) {
        return heardAt != null && now.isBefore(heardAt.plus(SILENT_AFTER));
    }

    boolean isOverdue(Instant now) {
        return !now.isBefore(Objects.requireNonNullElse(heardAt, knownSince).plus(SILENT_AFTER));
    }

    boolean isLeaving() {
        return report != null && report.phase() != ActivatorReport.Phase.SERVING;
    }

    boolean hasApplied(FeedPosition position) {
        FeedPosition applied = report == null ? null : report.applied();
        return applied != null && applied.hasReached(position);
    }

    boolean hasRoutes() {
        return report != null && report.applied() != null;
    }
}
