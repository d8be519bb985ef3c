package dev.sluice.gateway.cluster.process;

import static java.util.stream.Collectors.toSet;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.pod.PodSetOrder;
import dev.sluice.gateway.cluster.PodBoard;
import dev.sluice.gateway.cluster.PodRuntime;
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
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs pods as processes of this machine, and takes over those that an earlier gateway left running. */
final class ProcessRuntime implements PodRuntime {
    private static final Logger log = LoggerFactory.getLogger(ProcessRuntime.class);
    private static final Duration LOGS_KEPT = Duration.ofHours(1);
    private static final int ENDED_PODS_KEPT = 100;
    private static final int MOST_PODS = 250;

    private final PodFiles files;
    private final Machine machine;
    private final PodBoard board;
    private final Map<String, ProcessPod> pods = new ConcurrentHashMap<>();
    private final Deque<ProcessPod> endedNewestFirst = new ArrayDeque<>();
    private volatile boolean closing;

    ProcessRuntime(PodFiles files, Machine machine, PodBoard board) {
        this.files = files;
        this.machine = machine;
        this.board = board;
    }

    @Override
    public void start() {
        int adopted = machine.call(() -> {
            files.load().stream()
                    .sorted(Comparator.comparing(record -> record.identity().createdAt()))
                    .forEach(this::take);
            return pods.size();
        });
        log.info("Running pods as processes; took over {} from an earlier gateway", adopted);
        board.open();
        machine.soon(this::tidy);
    }

    @Override
    public Optional<String> trouble() {
        return closing ? Optional.of("shutting down") : Optional.empty();
    }

    @Override
    public PodSetOrder.Receipt order(PodSetOrder order) {
        Optional<Fault> unsupported = ProcessSupport.refusal(ContainerSpec.podSpec(order.template()));
        if (unsupported.isPresent()) {
            return new PodSetOrder.Receipt(List.of(), unsupported.get());
        }
        List<String> started = new ArrayList<>();
        Fault refusal = null;
        for (String name : order.start()) {
            // One call each, so that a large order doesn't hold up the probes and exits of other pods.
            Optional<Fault> refused = machine.call(() -> create(order, name));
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
        ProcessPod pod = pods.get(namespace + "/" + name);
        if (pod != null && pod.identity.uid().equals(uid)) {
            machine.run(pod::stop);
        }
    }

    @Override
    public boolean hasEnded(Placement placement) {
        return placement.kind() == Placement.Kind.PROCESS && ProcessId.hasEnded(placement);
    }

    @Override
    public Optional<String> logs(ServiceId service, String pod, @Nullable String container, int tailLines) {
        return machine.call(() -> Stream.concat(pods.values().stream(), endedNewestFirst.stream())
                        .filter(each -> each.identity.name().equals(pod)
                                && each.identity.revision().service().equals(service))
                        .findFirst())
                .map(found -> found.log(container).tail(tailLines, LOG_BYTES));
    }

    @Override
    public void close() {
        closing = true;
        machine.run(() -> List.copyOf(pods.values()).forEach(ProcessPod::stop));
        Instant limit = Instant.now().plus(STOP_GRACE.multipliedBy(2));
        while (!pods.isEmpty() && Instant.now().isBefore(limit)) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        machine.shutDown();
    }

    private Optional<Fault> create(PodSetOrder order, String name) throws IOException {
        if (closing) {
            throw new IOException("the gateway is shutting down");
        }
        if (pods.containsKey(order.revision().namespace() + "/" + name)) {
            return Optional.empty();
        }
        if (pods.size() >= MOST_PODS) {
            return Optional.of(new Fault(
                    Fault.Kind.REFUSED, "TooManyPods", "The process runtime runs at most " + MOST_PODS + " pods."));
        }
        int port = Machine.freePort(
                pods.values().stream().map(pod -> pod.identity.port()).collect(toSet()));
        var identity = new PodRecord.Identity(
                order.revision(), name, UUID.randomUUID().toString(), Instant.now(), order.template(), port);
        var record = new PodRecord(identity, null, false, Map.of());
        files.save(record);
        take(record);
        return Optional.empty();
    }

    private void take(PodRecord record) {
        var pod = new ProcessPod(record, files, machine, this::changed);
        if (record.ended()) {
            endedNewestFirst.addFirst(pod);
        } else {
            pods.put(record.identity().key(), pod);
            pod.resume();
        }
    }

    private void changed(ProcessPod pod) {
        try {
            files.save(pod.record());
        } catch (UncheckedIOException e) {
            log.error("Could not record pod {}; a later gateway may not find it", pod.identity.key(), e);
        }
        if (!pod.hasEnded()) {
            board.report(pod.sighting());
        } else if (pods.remove(pod.identity.key(), pod)) {
            endedNewestFirst.addFirst(pod);
            board.remove(pod.identity.key());
            pod.trimLogs();
        }
    }

    private void tidy() {
        machine.after(Duration.ofSeconds(1), this::tidy);
        Instant expired = Instant.now().minus(LOGS_KEPT);
        while (endedNewestFirst.size() > ENDED_PODS_KEPT
                || (!endedNewestFirst.isEmpty() && endedNewestFirst.getLast().wasStoppedBefore(expired))) {
            files.delete(endedNewestFirst.removeLast().identity.uid());
        }
        pods.values().forEach(ProcessPod::trimLogs);
    }
}
