package dev.sluice.autoscaler.activators;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.route.SlotOwner;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The live activators. One is live until it says goodbye or its runtime says that it has ended; silence is neither. */
public final class Activators {
    /** After a start, time for activators that the database didn't know to speak up. */
    private static final Duration ROLL_CALL = Duration.ofSeconds(3);

    private final Map<String, Activator> live = new TreeMap<>();
    private final Instant rollCallEnds;

    public Activators(List<Activator.Identity> remembered, Instant now) {
        remembered.forEach(identity -> live.put(identity.id(), new Activator(identity, now)));
        rollCallEnds = now.plus(ROLL_CALL);
    }

    /** Returns the sender, or null if the report is out of date. */
    public @Nullable Activator accept(ActivatorReport report, Instant now) {
        Activator sender = live.computeIfAbsent(
                report.id(),
                id -> new Activator(new Activator.Identity(id, report.placement(), report.peerAddress()), now));
        return sender.accept(report, now) ? sender : null;
    }

    public void remove(String id) {
        live.remove(id);
    }

    public Collection<Activator> all() {
        return live.values();
    }

    public List<Activator.Identity> identities() {
        return all().stream().map(Activator::identity).toList();
    }

    public List<Activator.Identity> overdue(Instant now) {
        return all().stream()
                .filter(activator -> activator.isOverdue(now))
                .map(Activator::identity)
                .toList();
    }

    public boolean anyHeard(Instant now) {
        return all().stream().anyMatch(activator -> activator.isHeard(now));
    }

    /** Whether the reported load is all the load there is. */
    public boolean allHeard(Instant now) {
        return !live.isEmpty() && all().stream().allMatch(activator -> activator.isHeard(now));
    }

    /** Whether requests are routed as of this position, by every activator that can be seen to route any. */
    public boolean route(FeedPosition position, Instant now) {
        List<Activator> routing = all().stream()
                .filter(activator -> activator.isHeard(now) && activator.hasRoutes())
                .toList();
        return !routing.isEmpty() && routing.stream().allMatch(activator -> activator.hasApplied(position));
    }

    /** Whether no request is in a pod, or can reach it, now that the routes at {@code unrouted} leave it out. */
    public boolean haveLeft(RevisionId revision, String pod, FeedPosition unrouted, Instant now) {
        return !now.isBefore(rollCallEnds)
                && all().stream().allMatch(activator -> activator.hasApplied(unrouted))
                && inFlight(revision, pod) == 0;
    }

    public int inFlight(RevisionId revision, String pod) {
        return loads(revision)
                .mapToInt(load -> load.inFlight().getOrDefault(pod, 0))
                .sum();
    }

    public boolean isFailing(RevisionId revision, String pod) {
        return loads(revision).anyMatch(load -> load.failingPods().contains(pod));
    }

    /**
     * Who hands out a limited revision's slots. The owner stays while it can, since a change makes requests wait; a
     * new one is chosen by rendezvous hashing, which spreads revisions over activators.
     */
    public @Nullable SlotOwner slotOwner(
            RevisionId revision, @Nullable SlotOwner current, boolean hasServed, Instant now) {
        // The owner waits for every listed peer. A silent one that can't hold a slot in these pods is left out.
        List<Activator> listed = all().stream()
                .filter(activator ->
                        activator.isHeard(now) || (current == null ? hasServed : isListed(activator, current)))
                .toList();
        Activator owner = current == null ? null : live.get(current.owner());
        if (owner == null || owner.isLeaving()) {
            Activator incumbent = owner;
            owner = listed.stream()
                    .max(Comparator.comparing((Activator candidate) -> !candidate.isLeaving())
                            .thenComparing(candidate -> candidate.equals(incumbent))
                            .thenComparing(candidate -> candidate.isHeard(now) && candidate.hasRoutes())
                            .thenComparing(
                                    candidate -> (candidate.identity().id() + revision.uid()).hashCode() * 0x9E3779B9))
                    .orElse(null);
        }
        if (owner == null) {
            return null;
        }
        String id = owner.identity().id();
        long epoch = current != null && current.owner().equals(id)
                ? current.epoch()
                // By the clock, so that it rises even if the last epoch never reached the database.
                : Math.max(now.toEpochMilli(), current == null ? 0 : current.epoch() + 1);
        List<SlotOwner.Peer> peers = listed.stream()
                .map(Activator::identity)
                .map(peer -> new SlotOwner.Peer(peer.id(), peer.peerAddress()))
                .toList();
        return new SlotOwner(epoch, id, peers);
    }

    private static boolean isListed(Activator activator, SlotOwner slots) {
        return slots.activators().stream()
                .anyMatch(peer -> peer.id().equals(activator.identity().id()));
    }

    private Stream<RevisionLoad> loads(RevisionId revision) {
        return all().stream().map(activator -> activator.load(revision)).filter(Objects::nonNull);
    }
}
