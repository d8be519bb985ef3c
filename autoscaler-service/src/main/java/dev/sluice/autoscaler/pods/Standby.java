package dev.sluice.autoscaler.pods;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.pod.PodSetOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A revision's parked pods. They have never been routed, so they need no drain, and their mishaps are not the
 * revision's: it only starts in the ordinary way. Each pod says itself that it is parked, so nothing here is stored.
 */
public final class Standby {
    /** Making a sandbox takes the node's CPU, which a pod that starts or gives its first answers needs more. */
    private static final Duration CALM = Duration.ofSeconds(1);

    private static final Duration RETRY = Duration.ofMinutes(1);

    private final RevisionId revision;
    private final RandomGenerator random;
    private final Map<String, Member> members = new LinkedHashMap<>();
    private @Nullable String ordered;
    private @Nullable Setback setback;
    private Instant notBefore = Instant.EPOCH;
    private int wanted;

    /** Why pods could not be parked. It stands until one is. */
    private record Setback(Kind kind, String words, Instant retryAt) {
        enum Kind {
            /** Those that are parked are still of use. */
            NO_MORE,
            UNWAKEABLE,
            UNSUPPORTED
        }
    }

    Standby(RevisionId revision, RandomGenerator random) {
        this.revision = revision;
        this.random = random;
    }

    public Collection<Member> members() {
        return members.values();
    }

    /** Those that are not on their way out. */
    public int kept() {
        return staying().size();
    }

    /** Those that could start at once. */
    public int parked() {
        return (int) members.values().stream()
                .filter(member -> member.state() == PodState.PARKED)
                .count();
    }

    /** Why some are missing, in the runtime's words. */
    public @Nullable String setback() {
        return setback != null && (parked() < wanted || is(Setback.Kind.UNSUPPORTED)) ? setback.words() : null;
    }

    /** Whether time alone changes nothing. */
    public boolean isSettled() {
        return kept() >= wanted
                && members.values().stream().allMatch(member -> member.pod != null && member.isStaying());
    }

    /** Gives up those that were parked with another template, as before an image was pinned. */
    public void keepOnly(PodTemplate template, Instant now) {
        for (Member member : members.values()) {
            if (member.pod != null && !template.fingerprint().equals(member.pod.parkedWith())) {
                member.dismiss(now);
            }
        }
    }

    /** Drops a surplus at once, and adds one pod at a time, while none is {@code starting}. */
    public void resize(int decided, boolean starting, Instant now) {
        wanted = is(Setback.Kind.UNSUPPORTED) ? 0 : decided;
        staying().stream().skip(wanted).forEach(member -> member.dismiss(now));
        members.values().forEach(member -> member.doubtOrder(now));
        members.values().removeIf(Member::isCalledOff);
        if (starting) {
            notBefore = now.plus(CALM);
        }
        boolean due = !now.isBefore(notBefore) && (setback == null || !now.isBefore(setback.retryAt()));
        // One that is on its way out still takes up room.
        if (due && members.size() < wanted && members.values().stream().noneMatch(Member::needsOrder)) {
            Member member = Member.newOf(revision, random, now);
            member.onStandby = true;
            members.put(member.name, member);
        }
    }

    /** The name of a pod to park, which the next receipt must answer. */
    public @Nullable String order() {
        ordered = members.values().stream()
                .filter(Member::needsOrder)
                .map(Member::name)
                .findFirst()
                .orElse(null);
        return ordered;
    }

    /** Returns whether the receipt was for an order to park. */
    boolean receive(PodSetOrder.@Nullable Receipt receipt, Instant now) {
        String name = ordered;
        ordered = null;
        if (receipt != null && receipt.unwakeable() != null) {
            fail(
                    Setback.Kind.UNWAKEABLE,
                    "the cluster refuses to wake one: " + receipt.unwakeable().message(),
                    now);
            members.values().forEach(member -> member.dismiss(now));
        } else if (receipt != null && name != null) {
            parkedOrNot(name, receipt, now);
        }
        return name != null;
    }

    /** Returns false for a pod that isn't on standby, or no longer, since an earlier leader's order woke it. */
    boolean observe(Pod pod, Instant now) {
        Member member = members.get(pod.name());
        if (pod.parkedWith() == null && (member == null || member.stopSentAt == null)) {
            members.remove(pod.name());
            return false;
        }
        if (member == null) {
            member = new Member(pod.name(), now);
            member.onStandby = true;
            members.put(member.name, member);
            if (is(Setback.Kind.UNWAKEABLE)) {
                // The receipt has overtaken the feed.
                member.dismiss(now);
            }
        }
        member.observe(pod, now);
        Fault fault = pod.fault();
        // One that waits for a node stays, so that the cluster can grow.
        boolean spoilt = fault != null && (pod.lost() || fault.kind() != Fault.Kind.UNSCHEDULABLE);
        if (fault != null && spoilt && member.isStaying()) {
            fail(Setback.Kind.NO_MORE, "one failed while it was parked: " + fault.message(), now);
        }
        if (spoilt || pod.lost() || pod.endsAt() != null) {
            member.dismiss(now);
        }
        return true;
    }

    /** Hands over the pods that will start soonest. Their progress deadline begins now. */
    List<Member> take(int most, Instant now) {
        List<Member> taken = new ArrayList<>();
        for (Member parked : staying().stream().limit(most).toList()) {
            members.remove(parked.name);
            var waking = new Member(parked.name, now);
            if (parked.pod != null) {
                waking.observe(parked.pod, now);
            }
            taken.add(waking);
        }
        return taken;
    }

    void replace(String name, Instant now) {
        Member member = members.get(name);
        if (member != null) {
            member.dismiss(now);
        }
    }

    void gone(String name) {
        members.remove(name);
    }

    /** A running pod has gone, which may be all that a quota was waiting for. */
    void roomFreed() {
        if (setback != null && setback.kind() == Setback.Kind.NO_MORE) {
            setback = new Setback(setback.kind(), setback.words(), Instant.EPOCH);
        }
    }

    void runtimeChanged() {
        if (is(Setback.Kind.UNSUPPORTED)) {
            setback = null;
        }
    }

    List<Pod> toStop(Instant now) {
        List<Pod> toStop = new ArrayList<>();
        for (Member member : members.values()) {
            if (!member.isStaying() && member.pod != null && member.takeStop(() -> true, now)) {
                toStop.add(member.pod);
            }
        }
        return toStop;
    }

    private void parkedOrNot(String name, PodSetOrder.Receipt receipt, Instant now) {
        Member member = members.get(name);
        if (receipt.started().contains(name)) {
            setback = null;
            if (member != null) {
                member.acceptedAt = now;
            }
            return;
        }
        if (member != null) {
            member.dismiss(now);
        }
        if (receipt.refusal() != null) {
            fail(
                    Setback.Kind.NO_MORE,
                    "the cluster refuses to park one: " + receipt.refusal().message(),
                    now);
        } else {
            fail(Setback.Kind.UNSUPPORTED, "only Kubernetes can park a pod", now);
        }
    }

    private boolean is(Setback.Kind kind) {
        return setback != null && setback.kind() == kind;
    }

    private void fail(Setback.Kind kind, String words, Instant now) {
        setback = new Setback(kind, words, now.plus(RETRY));
    }

    /** The most useful first: those with an address, then those that have a node or may get one. */
    private List<Member> staying() {
        return members.values().stream()
                .filter(Member::isStaying)
                .sorted(Comparator.comparing((Member member) -> member.state() != PodState.PARKED)
                        .thenComparing(member -> member.fault() != null))
                .toList();
    }
}
