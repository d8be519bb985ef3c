package dev.sluice.simulator;

import static java.util.Objects.requireNonNull;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.plan.Split;
import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.route.Backend;
import dev.sluice.contract.route.Route;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An activator as the autoscaler meets it: it holds requests, sends each to the idlest pod with room, and reports. */
public final class SimulatedActivator {
    private static final double REPORT_SECONDS = 0.5;
    private static final double PROMPT_SECONDS = 0.02;

    final String id;
    final Link feed;
    boolean ended;

    private final World world;
    private final Timeline time;
    private final Map<RevisionId, Counters> counters = new LinkedHashMap<>();
    private Map<String, Lane> lanes = Map.of();
    private List<Split.Share> shares = List.of();
    private @Nullable FeedPosition applied;
    private int cursor;
    private long sequence;
    private double reportedAt;
    private boolean prompted;
    private double mutedUntil;

    /** A revision's pods, and the requests that wait for them. */
    private record Lane(Backend backend, List<SimulatedPod> pods, Set<String> warming, Deque<Request> queue) {}

    SimulatedActivator(String id, World world) {
        this.id = id;
        this.world = world;
        this.time = world.time();
        this.feed = new Link(time);
        this.reportedAt = time.now();
        time.every(REPORT_SECONDS, time.now() + time.newRandom().nextDouble(0.1), this::report);
    }

    /** Its reports are lost for a while. */
    public void mute(double seconds) {
        mutedUntil = time.now() + seconds;
    }

    /** It hears of new routes late. */
    public void stallFeed(double seconds) {
        feed.stall(seconds);
    }

    public void kill() {
        ended = true;
        takeWaiting().forEach(request -> request.end(false, time.now()));
    }

    boolean isServing() {
        return !ended && !shares.isEmpty();
    }

    boolean routesTo(String pod) {
        return !ended
                && lanes.values().stream()
                        .flatMap(lane -> lane.pods().stream())
                        .anyMatch(routed -> routed.name.equals(pod));
    }

    boolean hasRequestsIn(SimulatedPod pod) {
        return !ended && counters(pod.revision).inFlight(pod.name) > 0;
    }

    int waiting() {
        int waiting = 0;
        for (Lane lane : lanes.values()) {
            waiting += lane.queue().size();
        }
        return waiting;
    }

    double oldestArrival() {
        double oldest = Double.POSITIVE_INFINITY;
        for (Lane lane : lanes.values()) {
            oldest = lane.queue().isEmpty()
                    ? oldest
                    : Math.min(oldest, lane.queue().getFirst().arrivedAt);
        }
        return oldest;
    }

    /** Waiting requests belong to the route, so each goes where its lot falls now. */
    void apply(Route route, FeedPosition position) {
        List<Request> waiting = takeWaiting();
        shares = route.splits().get(0).shares();
        lanes = new LinkedHashMap<>();
        for (Backend backend : route.backends()) {
            List<SimulatedPod> pods = backend.pods().stream()
                    .map(endpoint -> world.cluster().find(endpoint.pod()))
                    .filter(Objects::nonNull)
                    .toList();
            Set<String> warming = backend.pods().stream()
                    .filter(Backend.Endpoint::warming)
                    .map(Backend.Endpoint::pod)
                    .collect(Collectors.toSet());
            lanes.put(backend.id().name(), new Lane(backend, pods, warming, new ArrayDeque<>()));
        }
        waiting.forEach(request -> laneOf(request).queue().addLast(request));
        applied = position;
        world.releaseWaiting();
        prompt();
    }

    void receive(Request request) {
        Lane lane = laneOf(request);
        counters(lane.backend().id()).arrive();
        lane.queue().addLast(request);
        if (lane.queue().size() == 1 && !sendOne()) {
            prompt();
        }
    }

    /** Sends the oldest request of some revision, if there is room for it. */
    boolean sendOne() {
        for (Split.Share share : shares) {
            Lane own = requireNonNull(lanes.get(share.revision()));
            Lane other = share.spillsTo() == null ? null : requireNonNull(lanes.get(share.spillsTo()));
            if (!own.queue().isEmpty()
                    && (send(own, own) || (other != null && other.queue().isEmpty() && send(own, other)))) {
                return true;
            }
        }
        return false;
    }

    private boolean send(Lane from, Lane to) {
        SimulatedPod pod = idlestWithRoom(to);
        if (pod == null) {
            return false;
        }
        Request request = from.queue().removeFirst();
        Counters counted = counters(pod.revision);
        request.sentAt = time.now();
        request.revision = pod.revision.name();
        request.pod = pod.name;
        counted.enter(pod.name, time.now());
        pod.serve(request, served -> {
            counted.leave(
                    pod.name, time.now() - request.sentAt, served, to.warming().contains(pod.name), time.now());
            request.end(served && !ended, time.now());
            world.releaseWaiting();
        });
        return true;
    }

    private @Nullable SimulatedPod idlestWithRoom(Lane lane) {
        int hardLimit = lane.backend().requests().containerConcurrency();
        Counters counted = counters(lane.backend().id());
        SimulatedPod idlest = null;
        int least = hardLimit > 0 ? hardLimit : lane.backend().softLimit();
        cursor++;
        for (int step = 0; step < lane.pods().size() && least > 0; step++) {
            SimulatedPod pod = lane.pods().get((cursor + step) % lane.pods().size());
            int load = hardLimit > 0 ? pod.inFlight() : counted.inFlight(pod.name);
            // A pod that has crashed refuses the connection, and the request goes to another.
            if (load < least && (pod.ready || pod.signalled) && !pod.lost) {
                idlest = pod;
                least = load;
            }
        }
        return idlest;
    }

    private Lane laneOf(Request request) {
        int lots = 0;
        for (Split.Share share : shares) {
            lots += share.percent();
            if (request.lot < lots) {
                return requireNonNull(lanes.get(share.revision()));
            }
        }
        throw new AssertionError("The shares don't add up to 100: " + shares);
    }

    private List<Request> takeWaiting() {
        List<Request> waiting = new ArrayList<>();
        for (Lane lane : lanes.values()) {
            waiting.addAll(lane.queue());
            lane.queue().clear();
        }
        waiting.sort(Comparator.comparingDouble(Request::arrivedAt));
        return waiting;
    }

    private void prompt() {
        if (!prompted) {
            prompted = true;
            time.at(reportedAt + PROMPT_SECONDS, () -> {
                prompted = false;
                report();
            });
        }
    }

    private void report() {
        if (ended) {
            return;
        }
        for (Lane lane : lanes.values()) {
            Counters counted = counters(lane.backend().id());
            double expired = time.now() - lane.backend().requests().timeout().toSeconds();
            while (!lane.queue().isEmpty() && lane.queue().getFirst().arrivedAt < expired) {
                counted.timeOut();
                lane.queue().removeFirst().end(false, time.now());
            }
        }
        List<RevisionLoad> loads = new ArrayList<>();
        counters.forEach((revision, counted) -> {
            Lane lane = lanes.get(revision.name());
            RevisionLoad load =
                    counted.take(revision, lane == null ? 0 : lane.queue().size(), time.now());
            if (load != null) {
                loads.add(load);
            }
        });
        var report = new ActivatorReport(
                id,
                new Placement(Placement.Kind.PROCESS, id, Instant.EPOCH),
                new Address("192.0.2.2", 1),
                ++sequence,
                ActivatorReport.Phase.SERVING,
                applied,
                Duration.ofNanos((long) ((time.now() - reportedAt) * 1e9)),
                loads);
        reportedAt = time.now();
        if (time.now() >= mutedUntil) {
            world.autoscaler().report(this, report);
        }
    }

    private Counters counters(RevisionId revision) {
        return counters.computeIfAbsent(revision, key -> new Counters());
    }
}
