package dev.sluice.simulator;

import static java.util.Objects.requireNonNull;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.route.Backend;
import dev.sluice.contract.route.Route;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    private final Deque<Request> queue = new ArrayDeque<>();
    private final Map<RevisionId, Counters> counters = new LinkedHashMap<>();
    private @Nullable Backend backend;
    private List<SimulatedPod> pods = List.of();
    private @Nullable FeedPosition applied;
    private int cursor;
    private long sequence;
    private double reportedAt;
    private boolean prompted;
    private double mutedUntil;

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
        queue.forEach(request -> request.end(false, time.now()));
        queue.clear();
    }

    boolean isServing() {
        return !ended && backend != null;
    }

    boolean routesTo(String pod) {
        return !ended && pods.stream().anyMatch(routed -> routed.name.equals(pod));
    }

    int waiting() {
        return queue.size();
    }

    double oldestArrival() {
        return queue.isEmpty() ? Double.POSITIVE_INFINITY : queue.getFirst().arrivedAt;
    }

    /** The simulated service sends all its traffic to one revision at a time. */
    void apply(Route route, FeedPosition position) {
        String name = route.splits().get(0).shares().get(0).revision();
        backend = route.backends().stream()
                .filter(candidate -> candidate.id().name().equals(name))
                .findFirst()
                .orElseThrow();
        pods = backend.pods().stream()
                .map(endpoint -> world.cluster().find(endpoint.pod()))
                .filter(Objects::nonNull)
                .toList();
        applied = position;
        world.releaseWaiting();
        prompt();
    }

    void receive(Request request) {
        counters(requireNonNull(backend).id()).arrive();
        queue.addLast(request);
        if (queue.size() == 1 && !sendOldest()) {
            prompt();
        }
    }

    /** Returns whether a pod had room. */
    boolean sendOldest() {
        SimulatedPod pod = queue.isEmpty() ? null : idlestWithRoom();
        if (pod == null) {
            return false;
        }
        Request request = queue.removeFirst();
        Counters counted = counters(pod.revision);
        request.sentAt = time.now();
        request.revision = pod.revision.name();
        counted.enter(pod.name, time.now());
        pod.serve(request, served -> {
            counted.leave(pod.name, time.now() - request.sentAt, served, time.now());
            request.end(served && !ended, time.now());
            world.releaseWaiting();
        });
        return true;
    }

    private @Nullable SimulatedPod idlestWithRoom() {
        Backend to = requireNonNull(backend);
        int hardLimit = to.requests().containerConcurrency();
        Counters counted = counters(to.id());
        SimulatedPod idlest = null;
        int least = hardLimit > 0 ? hardLimit : to.softLimit();
        cursor++;
        for (int step = 0; step < pods.size() && least > 0; step++) {
            SimulatedPod pod = pods.get((cursor + step) % pods.size());
            int load = hardLimit > 0 ? pod.inFlight() : counted.inFlight(pod.name);
            // A pod that has crashed refuses the connection, and the request goes to another.
            if (load < least && (pod.ready || pod.signalled)) {
                idlest = pod;
                least = load;
            }
        }
        return idlest;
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
        while (backend != null
                && time.now() - oldestArrival() > backend.requests().timeout().toSeconds()) {
            counters(backend.id()).timeOut();
            queue.removeFirst().end(false, time.now());
        }
        List<RevisionLoad> loads = new ArrayList<>();
        if (backend != null) {
            counters(backend.id());
        }
        counters.forEach((revision, counted) -> {
            boolean current = backend != null && backend.id().equals(revision);
            RevisionLoad load = counted.take(revision, current ? queue.size() : 0, time.now());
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
