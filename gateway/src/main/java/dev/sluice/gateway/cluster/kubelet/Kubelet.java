package dev.sluice.gateway.cluster.kubelet;

import static java.util.stream.Collectors.toSet;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.pod.PodSetOrder;
import dev.sluice.gateway.cluster.LogPage;
import dev.sluice.gateway.cluster.PodBoard;
import dev.sluice.gateway.cluster.PodRuntime;
import dev.sluice.gateway.cluster.RuntimeUnreachable;
import dev.sluice.gateway.cluster.probe.Prober;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does for a {@link Host} what a kubelet does for a node: starts, probes, restarts and stops pods. It takes over those
 * that an earlier gateway left running.
 */
public final class Kubelet implements PodRuntime {
    private static final Logger log = LoggerFactory.getLogger(Kubelet.class);
    private static final int ENDED_PODS_KEPT = 100;
    private static final int MOST_PODS = 250;

    private final Host host;
    private final PodFiles files;
    private final Loop loop;
    private final Prober prober;
    private final PodBoard board;
    private final Map<String, PodWorker> pods = new ConcurrentHashMap<>();
    private final Deque<PodWorker> endedNewestFirst = new ArrayDeque<>();
    private volatile boolean hasTakenOver;
    private volatile boolean closing;

    public Kubelet(Host host, PodFiles files, Loop loop, Prober prober, PodBoard board) {
        this.host = host;
        this.files = files;
        this.loop = loop;
        this.prober = prober;
        this.board = board;
    }

    @Override
    public void start() {
        List<PodRecord> records = loop.call(files::load);
        Set<String> uids =
                records.stream().map(record -> record.identity().uid()).collect(toSet());
        loop.when(host.open(uids), open -> takeOver(records));
    }

    @Override
    public Optional<String> trouble() {
        if (closing) {
            return Optional.of("shutting down");
        }
        return host.trouble().or(() -> hasTakenOver ? Optional.empty() : Optional.of("taking over pods"));
    }

    @Override
    public PodSetOrder.Receipt order(PodSetOrder order) {
        Optional<Fault> unsupported = host.refusal(ContainerSpec.podSpec(order.template()));
        if (unsupported.isPresent()) {
            return new PodSetOrder.Receipt(List.of(), unsupported.get());
        }
        requireHost();
        List<String> started = new ArrayList<>();
        Fault refusal = null;
        for (String name : order.start()) {
            // One call each, so that a large order doesn't hold up the probes and exits of other pods.
            Optional<Fault> refused = loop.call(() -> create(order, name));
            if (refused.isPresent()) {
                refusal = refused.get();
            } else {
                started.add(name);
            }
        }
        return new PodSetOrder.Receipt(started, refusal);
    }

    @Override
    public void stop(String namespace, String name, String uid) {
        requireHost();
        loop.run(() -> {
            PodWorker pod = pods.get(namespace + "/" + name);
            if (pod != null && pod.identity.uid().equals(uid)) {
                pod.stop();
            }
        });
    }

    @Override
    public boolean hasEnded(Placement placement) {
        return host.hasEnded(placement);
    }

    @Override
    public Optional<LogPage> logs(
            ServiceId service, String pod, @Nullable String container, int tailLines, String after) {
        requireHost();
        return loop.call(() -> Stream.concat(pods.values().stream(), endedNewestFirst.stream())
                        .filter(each -> each.identity.name().equals(pod)
                                && each.identity.revision().service().equals(service))
                        .findFirst()
                        .map(found -> found.log(container, tailLines, after)))
                .map(Supplier::get);
    }

    @Override
    public void close() {
        closing = true;
        if (!host.keepsPods()) {
            loop.run(() -> List.copyOf(pods.values()).forEach(PodWorker::stop));
            Instant limit = Instant.now().plus(STOP_GRACE.multipliedBy(2));
            while (!pods.isEmpty() && Instant.now().isBefore(limit)) {
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            }
        }
        loop.shutDown();
        host.close();
    }

    private void takeOver(List<PodRecord> records) {
        records.stream()
                .sorted(Comparator.comparing(record -> record.identity().createdAt()))
                .forEach(this::take);
        log.info("Took over {} pods from an earlier gateway", pods.size());
        hasTakenOver = true;
        board.open();
        tidy();
    }

    private void requireHost() {
        trouble().ifPresent(why -> {
            throw new RuntimeUnreachable("The runtime is not available: " + why + ".", new IOException(why));
        });
    }

    private Optional<Fault> create(PodSetOrder order, String name) throws IOException {
        if (closing) {
            throw new IOException("the gateway is shutting down");
        }
        if (pods.containsKey(order.revision().namespace() + "/" + name)) {
            return Optional.empty();
        }
        if (pods.size() >= MOST_PODS) {
            return Optional.of(
                    new Fault(Fault.Kind.REFUSED, "TooManyPods", "This runtime runs at most " + MOST_PODS + " pods."));
        }
        int port = host.port(
                order.template(),
                pods.values().stream().map(pod -> pod.identity.port()).collect(toSet()));
        var identity = new PodRecord.Identity(
                order.revision(), name, UUID.randomUUID().toString(), Instant.now(), order.template(), port);
        var record = new PodRecord(identity, null, null, false, Map.of());
        files.save(record);
        take(record);
        return Optional.empty();
    }

    private void take(PodRecord record) {
        var pod = new PodWorker(record, host.sandbox(record.identity()), loop, prober, this::changed);
        if (record.ended()) {
            pod.sandbox.close();
            endedNewestFirst.addFirst(pod);
        } else {
            pods.put(record.identity().key(), pod);
            pod.resume();
        }
    }

    private void changed(PodWorker pod) {
        try {
            files.save(pod.record());
        } catch (UncheckedIOException e) {
            log.error("Could not record pod {}; a later gateway may not find it", pod.identity.key(), e);
        }
        if (!pod.hasEnded()) {
            board.report(pod.sighting());
        } else {
            pod.sandbox.close();
            endedNewestFirst.addFirst(pod);
            board.remove(pod.identity.key());
            pods.remove(pod.identity.key());
        }
    }

    private void tidy() {
        loop.after(Duration.ofSeconds(1), this::tidy);
        Instant expired = Instant.now().minus(host.logsKept());
        while (endedNewestFirst.size() > ENDED_PODS_KEPT
                || (!endedNewestFirst.isEmpty() && endedNewestFirst.getLast().wasStoppedBefore(expired))) {
            files.delete(endedNewestFirst.removeLast().identity.uid());
        }
    }
}
