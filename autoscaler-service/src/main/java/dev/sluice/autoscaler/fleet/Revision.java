package dev.sluice.autoscaler.fleet;

import dev.sluice.autoscaler.activators.Activator;
import dev.sluice.autoscaler.activators.Activators;
import dev.sluice.autoscaler.demand.PodModel;
import dev.sluice.autoscaler.demand.Supply;
import dev.sluice.autoscaler.demand.Traffic;
import dev.sluice.autoscaler.demand.TrafficMeter;
import dev.sluice.autoscaler.pods.Member;
import dev.sluice.autoscaler.pods.Roster;
import dev.sluice.autoscaler.pods.Standby;
import dev.sluice.autoscaler.pods.Trouble;
import dev.sluice.autoscaler.scale.HpaDemand;
import dev.sluice.autoscaler.scale.Reason;
import dev.sluice.autoscaler.scale.ScaleDecision;
import dev.sluice.autoscaler.scale.Scaler;
import dev.sluice.autoscaler.scale.StandbyDecision;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.access.Quotes;
import dev.sluice.contract.capacity.Observation;
import dev.sluice.contract.capacity.RevisionCapacity;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.load.Outcomes;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.Walk;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Hpa;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.pod.PodSetOrder;
import dev.sluice.contract.route.Backend;
import dev.sluice.contract.route.SlotOwner;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One revision: its traffic goes to its scaler, and the scaler's answer to its roster of pods. */
public final class Revision {
    /** Knative's default timeout, for pods whose plan this autoscaler never saw. */
    private static final Duration USUAL_DRAIN_LIMIT = Duration.ofMinutes(5);

    private static final ScaleDecision.Inputs NO_INPUTS = new ScaleDecision.Inputs(0, 0, 0, 0, 0, 0, 0, 0, 0);

    private final RevisionId id;
    private final Surroundings around;
    private final PodModel model = new PodModel();
    private final TrafficMeter meter = new TrafficMeter();
    private final Tally tally = new Tally();
    private final Orders orders = new Orders();
    private final HpaDemand hpa = new HpaDemand();
    private final Roster roster;
    private final Map<String, String> imageIds = new TreeMap<>();
    private Outcomes outcomes = Outcomes.NONE;
    private Instant plannedAt;
    private Duration drainLimit = USUAL_DRAIN_LIMIT;
    private @Nullable RevisionPlan plan;
    private boolean routed;
    private @Nullable Scaler scaler;
    private @Nullable ScaleDecision decision;
    private @Nullable ScaleDecision logged;
    private @Nullable StandbyDecision standbyDecision;
    private int wantedPods;
    private @Nullable SlotOwner slots;
    private @Nullable String caveat;
    private @Nullable Instant editedAt;
    private @Nullable RevisionMemory remembered;

    Revision(RevisionId id, Surroundings around, Instant now) {
        this.id = id;
        this.around = around;
        this.roster = new Roster(id, around.activators(), model, around.random());
        this.plannedAt = now;
    }

    public RevisionId id() {
        return id;
    }

    /** The latest decision; null for pods of a service that has no plan. */
    public @Nullable ScaleDecision decision() {
        return decision;
    }

    /** How its standby pods stand, and why; null if it asks for none. */
    public @Nullable String standby() {
        if (plan == null || standbyDecision == null || plan.scaling().standby() == 0) {
            return null;
        }
        Standby standby = roster.standby();
        String setback = standby.setback();
        StandbyDecision shown =
                setback == null ? standbyDecision : new StandbyDecision(standby.kept(), Quotes.withheld(setback));
        return shown.sentence(standby.parked(), plan.scaling().standby());
    }

    /** Parked ones too. */
    public Collection<Member> pods() {
        Collection<Member> parked = roster.standby().members();
        return parked.isEmpty()
                ? roster.members()
                : Stream.concat(roster.members().stream(), parked.stream()).toList();
    }

    /** The pods that it has or is waiting for, parked ones too. */
    int claim() {
        return runningPods() + roster.standby().kept();
    }

    boolean findsNoRoom() {
        Trouble trouble = roster.trouble();
        return wantedPods > roster.routedPods()
                && (trouble.is(Fault.Kind.REFUSED) || trouble.is(Fault.Kind.UNSCHEDULABLE));
    }

    void plan(@Nullable RevisionPlan next, boolean isRouted, Instant now) {
        plan = next;
        routed = isRouted;
        if (next == null) {
            return;
        }
        drainLimit = next.requests().timeout();
        if (scaler == null) {
            scaler = new Scaler(next.scaling().window(), model, hpa);
            if (remembered != null && remembered.scaler() != null) {
                scaler.restore(remembered.scaler(), now);
            }
        }
        for (Member member : roster.members()) {
            replaceIfOtherImage(member.pod(), now);
        }
    }

    void plannedAsOf(Instant edit) {
        editedAt = edit;
    }

    boolean isPlanned() {
        return plan != null;
    }

    /**
     * Whether it has ready pods that a plan or tombstone of this age can't have meant to end: it was planned after
     * that, or nothing is known of it but that its pods are younger.
     */
    boolean isUnknownTo(Instant edit) {
        if (plan != null || servingPods() == 0) {
            return false;
        }
        if (editedAt != null) {
            return editedAt.isAfter(edit);
        }
        return isStranger()
                && roster.members().stream()
                        .map(Member::pod)
                        .anyMatch(pod -> pod != null && pod.createdAt().isAfter(edit));
    }

    /** It serves, and neither a plan nor the database has ever told of it. */
    boolean isStranger() {
        return plan == null && editedAt == null && roster.foundStrangers() && servingPods() > 0;
    }

    int servingPods() {
        return roster.routedPods();
    }

    void inheritFrom(Revision older) {
        model.restore(older.model.memory().forSuccessor());
    }

    void observe(Pod pod, Instant now) {
        roster.observe(pod, remembered == null ? Roster.Memory.NONE : remembered.pods(), now);
        pod.imageIds().forEach(imageIds::putIfAbsent);
        caveat = pod.caveat();
        replaceIfOtherImage(pod, now);
    }

    void hear(Hpa.@Nullable Count count) {
        hpa.hear(count);
    }

    /** Any pod of the service, this revision's or another's. */
    void podGone(String name) {
        roster.gone(name);
        roster.trouble().roomFreed();
    }

    void replacePod(String name, Instant now) {
        roster.replace(name, drainLimit, now);
    }

    void gatewayRestarted() {
        orders.repeat();
        roster.runtimeChanged();
    }

    void answered(PodSetOrder.@Nullable Receipt receipt, Instant now) {
        orders.answered(receipt != null, now);
        roster.receive(receipt, now);
    }

    void add(Activator sender, Duration covers, RevisionLoad load, Instant now) {
        meter.add(sender, covers, load);
        tally.add(load);
        outcomes = outcomes.plus(load.outcomes());
        if (scaler != null
                && (load.arrived() > 0 || load.waiting() > 0 || !load.inFlight().isEmpty())) {
            scaler.sawRequest(now);
        }
    }

    /** Takes in one second. */
    void sample(Instant now) {
        if (plan != null && scaler != null && around.activators().anyHeard(now)) {
            Traffic traffic = traffic();
            Supply supply = roster.examine(plan.progressDeadline(), now);
            tally.addSecond(scaler.sample(plan, traffic, supply, now), traffic.waiting());
        }
        Tally.Sums sums = tally.close(now);
        if (sums != null) {
            around.journal().tallied(id, sums);
        }
    }

    /** Decides how many pods there should be, and sets the roster on its way there, with at most {@code room} new ones. */
    void decide(Walk.Bounds bounds, int room, StandbyDecision.Room forStandby, Instant now) {
        ScaleDecision next;
        if (plan == null || scaler == null) {
            wantedPods = 0;
            roster.resize(0, 0, Trouble.Need.NONE, now);
            roster.standby().resize(0, false, now);
            next = ScaleDecision.of(now, 0, Reason.RETIRED, "no route leads to this revision", NO_INPUTS);
        } else {
            next = scale(plan, scaler, bounds, room, forStandby, now);
        }
        // What a restart finds as it was left is no news.
        boolean resumed = decision == null && remembered != null;
        tally.count(next.pods(), roster.routedPods(), resumed);
        decision = next;
        if (resumed) {
            logged = next;
        } else if (isNews(next)) {
            logged = next;
            around.journal().decided(id, next);
        }
    }

    /** Under a backlog, the reason for the same number of pods can change with every report. */
    private boolean isNews(ScaleDecision next) {
        return logged == null
                || logged.pods() != next.pods()
                || (logged.reason() != next.reason()
                        && next.at().isAfter(logged.at().plusSeconds(5)));
    }

    private ScaleDecision scale(
            RevisionPlan plan,
            Scaler scaler,
            Walk.Bounds bounds,
            int room,
            StandbyDecision.Room forStandby,
            Instant now) {
        Traffic traffic = traffic();
        Supply supply = roster.examine(plan.progressDeadline(), now);
        if (decision == null && roster.foundStrangers()) {
            scaler.adopt(supply.total(), plan.scaling(), now);
        }
        ScaleDecision next =
                scaler.decide(plan, bounds, traffic, supply, around.activators().allHeard(now), now);
        Trouble.Need need = need(plan, scaler, traffic, now);
        wantedPods = next.pods();
        roster.standby().keepOnly(plan.template(), now);
        int pods = roster.resize(wantedPods, room, need, now);
        decideStandby(plan, scaler, forStandby, now);
        boolean awaited = traffic.waiting() > 0 && pods > roster.routedPods();
        PodSetOrder order = orders.next(plan, roster, pods, awaited, scaler.hpa(plan.scaling()), now);
        if (order != null) {
            around.effects().order(order);
        }
        Fault fault = roster.trouble().fault();
        if (fault == null || next.pods() == 0) {
            return next;
        }
        String then = need == Trouble.Need.NONE ? "the next request tries again" : "one is tried at a time";
        return next.overruled(pods, Reason.BROKEN, "pods don't start (" + fault.reason() + "), so " + then);
    }

    private void decideStandby(RevisionPlan plan, Scaler scaler, StandbyDecision.Room room, Instant now) {
        Standby standby = roster.standby();
        standbyDecision = StandbyDecision.of(plan.scaling(), routed, runningPods(), room)
                .atMost(scaler.isProven() ? Integer.MAX_VALUE : 0, "the revision has yet to become ready")
                .atMost(
                        roster.trouble().fault() == null ? Integer.MAX_VALUE : standby.kept(),
                        "none is added until a pod starts");
        standby.resize(standbyDecision.pods(), plan.scaling().standby() > 0 && roster.isStarting(), now);
    }

    private int runningPods() {
        return Math.max(wantedPods, roster.members().size());
    }

    private Trouble.Need need(RevisionPlan plan, Scaler scaler, Traffic traffic, Instant now) {
        if (traffic.waiting() > 0) {
            return Trouble.Need.AWAITED;
        }
        // No request can come to try a new revision that isn't routed, so it has to go on trying by itself.
        boolean gettingReady = !scaler.isProven() && (!routed || now.isBefore(plannedAt.plus(plan.progressDeadline())));
        boolean wanted =
                gettingReady || roster.routedPods() > 0 || plan.scaling().minScale() > 0;
        return wanted && !roster.trouble().is(Fault.Kind.UNSUPPORTED) ? Trouble.Need.WANTED : Trouble.Need.NONE;
    }

    @Nullable
    Backend backend(Duration warmUp, Instant now) {
        if (plan == null || scaler == null) {
            return null;
        }
        Activators activators = around.activators();
        boolean limited = plan.requests().containerConcurrency() > 0;
        slots = limited && !roster.members().isEmpty()
                ? activators.slotOwner(id, slots, roster.hasServed(), now)
                : null;
        int softLimit = scaler.softLimit(
                plan, roster.members().isEmpty() ? 1 : activators.all().size());
        Fault fault = roster.trouble().fault();
        return new Backend(
                id,
                plan.requests(),
                roster.endpoints(warmUp, now),
                softLimit,
                slots,
                // Activators face the public, so they learn no more than a viewer.
                fault == null ? null : Quotes.withheld(fault));
    }

    void stopDrained(FeedPosition published, Instant now) {
        roster.drained(published, drainLimit, now).forEach(around.effects()::stop);
    }

    RevisionCapacity capacity() {
        return new RevisionCapacity(
                id,
                decision == null ? 0 : decision.pods(),
                roster.routedPods(),
                scaler != null && scaler.isProven(),
                new TreeMap<>(imageIds),
                roster.trouble().fault(),
                caveats());
    }

    private @Nullable String caveats() {
        String trouble = hpa.trouble();
        String setback = plan == null ? null : roster.standby().setback();
        String all = Stream.of(
                        caveat,
                        trouble == null ? null : "Its " + trouble,
                        setback == null ? null : "Pods start without standby, since " + setback)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "));
        return all.isEmpty() ? null : all;
    }

    Observation.Seen seen(Instant now) {
        int pods = pods().size();
        return plan == null || scaler == null
                ? new Observation.Seen(false, 0, 0, 0, pods, outcomes)
                : scaler.seen(plan, pods, outcomes, now);
    }

    boolean isDraining() {
        return roster.isDraining();
    }

    /** Whether it needs no ticks until something happens. */
    boolean isAsleep() {
        return roster.members().isEmpty()
                && roster.standby().isSettled()
                && tally.isEmpty()
                && (plan == null || scaler == null || scaler.isAtRest());
    }

    boolean isOver() {
        return plan == null && isAsleep() && pods().isEmpty() && !orders.isUnderWay();
    }

    void remember() {
        var memory = new RevisionMemory(
                plannedAt,
                drainLimit,
                scaler == null ? null : scaler.memory(),
                model.memory(),
                roster.trouble().memory(),
                roster.memory(),
                new TreeMap<>(imageIds),
                slots,
                caveat,
                editedAt);
        if (!memory.equals(remembered)) {
            remembered = memory;
            around.journal().remember(id, memory);
        }
    }

    void restore(RevisionMemory memory) {
        remembered = memory;
        plannedAt = memory.plannedAt();
        drainLimit = memory.drainLimit();
        model.restore(memory.model());
        roster.trouble().restore(memory.trouble());
        imageIds.putAll(memory.imageIds());
        slots = memory.slots();
        caveat = memory.caveat();
        editedAt = memory.editedAt();
    }

    /** Pods that start together pull their tag together, and it may move between two pulls. Only one digest is pinned. */
    private void replaceIfOtherImage(@Nullable Pod pod, Instant now) {
        if (plan == null || pod == null) {
            return;
        }
        for (var pinned : plan.template().digests().entrySet()) {
            String pulled = pod.imageIds().getOrDefault(pinned.getKey(), "");
            if (pulled.contains("@") && !pulled.endsWith(pinned.getValue())) {
                replacePod(pod.name(), now);
            }
        }
    }

    private Traffic traffic() {
        return meter.read(id, around.activators().all());
    }
}
