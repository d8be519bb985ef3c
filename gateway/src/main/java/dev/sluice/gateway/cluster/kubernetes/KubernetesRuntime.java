package dev.sluice.gateway.cluster.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.contract.Namespaces;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.pod.PodSetOrder;
import dev.sluice.gateway.cluster.LogPage;
import dev.sluice.gateway.cluster.NoSuchContainer;
import dev.sluice.gateway.cluster.PodBoard;
import dev.sluice.gateway.cluster.PodRuntime;
import dev.sluice.gateway.cluster.RuntimeUnreachable;
import dev.sluice.gateway.cluster.StampedLog;
import dev.sluice.gateway.cluster.process.ProcessId;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.Loggable;
import io.fabric8.kubernetes.client.dsl.TimeTailPrettyLoggable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Runs pods on Kubernetes. All that it knows is in the cluster, so it can be restarted at any moment. */
final class KubernetesRuntime implements PodRuntime {
    private static final Logger log = LoggerFactory.getLogger(KubernetesRuntime.class);

    private final ClusterApi api;
    private final Namespaces namespaces;
    private final Leadership leadership;
    private final ClusterWatch watch;
    private final Hpas hpas;
    private final PodSets podSets;
    private final PodStarter starter;
    private final KubernetesSettings.Hook hookSettings;
    private final HookAddress hookAddress;
    private final DrainHook hook;
    private final Disposable.Composite chores = Disposables.composite();
    private @Nullable HookServer hookServer;
    private volatile CompletableFuture<?> closing = CompletableFuture.allOf();

    KubernetesRuntime(
            ClusterApi api,
            Namespaces namespaces,
            PodBoard board,
            Leadership leadership,
            KubernetesSettings.Hook hookSettings) {
        this.api = api;
        this.namespaces = namespaces;
        this.leadership = leadership;
        this.hookSettings = hookSettings;
        watch = new ClusterWatch(api, namespaces, board);
        hpas = new Hpas(api, namespaces, board.hpaCounts());
        podSets = new PodSets(api, watch, hpas);
        hookAddress = new HookAddress(api, hookSettings, namespaces.own());
        hook = new DrainHook(api, watch, namespaces);
        starter = new PodStarter(api, watch, podSets, hookAddress::preStop);
    }

    @Override
    public void start() {
        if (hookSettings.isSet()) {
            hookServer = new HookServer(hookSettings, hook::drained);
        }
        watch.start();
        hpas.start();
        every(1, "time", now -> watch.catchUpWithTime());
        every(30, "hook-address", now -> hookAddress.refresh());
        every(1, "podsets", asLeader(podSets::reconcile));
        every(1, "deletions", asLeader(this::removeOverduePods));
    }

    @Override
    public Optional<String> trouble() {
        return watch.trouble();
    }

    @Override
    public boolean hasHpas() {
        return true;
    }

    @Override
    public PodSetOrder.Receipt order(PodSetOrder order) {
        Optional<String> objection = namespaces.objection(order.revision().namespace());
        if (objection.isPresent()) {
            return new PodSetOrder.Receipt(List.of(), new Fault(Fault.Kind.REFUSED, "FailedCreate", objection.get()));
        }
        podSets.note(order);
        return starter.start(order);
    }

    @Override
    public void stop(String namespace, String name, String uid) {
        if (!namespaces.allows(namespace)) {
            return;
        }
        Duration grace = watch.pod(namespace, name)
                .map(pod -> watch.isOnLostNode(pod) ? Duration.ZERO : Deletion.graceOfDrained(pod))
                .orElse(STOP_GRACE);
        api.deletePod(namespace, name, uid, grace);
    }

    @Override
    public boolean hasEnded(Placement placement) {
        if (placement.kind() == Placement.Kind.PROCESS) {
            return ProcessId.hasEnded(placement);
        }
        String[] name = placement.name().split("/");
        return name.length == 2
                && (namespaces.own().isEmpty() || namespaces.own().equals(name[0]))
                && api.pod(name[0], name[1])
                        .map(pod -> watch.isOnLostNode(pod) || ActivatorPods.hasEnded(pod, placement.startedAt()))
                        .orElse(true);
    }

    @Override
    public Optional<LogPage> logs(
            ServiceId service, String name, @Nullable String container, int tailLines, String after) {
        return watch.pod(service.namespace(), name)
                .filter(pod ->
                        service.name().equals(pod.getMetadata().getLabels().get(Marks.SERVICE)))
                .map(pod -> {
                    String chosen = container == null ? Marks.annotation(pod, Marks.SERVING_CONTAINER) : container;
                    List<String> all =
                            PodReading.containers(pod).map(Container::getName).toList();
                    if (!all.contains(chosen)) {
                        throw new NoSuchContainer(name, chosen, all);
                    }
                    return StampedLog.read(
                            after,
                            () -> tail(pod, chosen, tailLines),
                            second -> log(pod, chosen, log -> log.sinceTime(second.toString())));
                });
    }

    /** Returns at once. Pods are watched on for as long as a drain hook is held. */
    @Override
    public void close() {
        chores.dispose();
        closing = Mono.justOrEmpty(hookServer)
                .flatMap(HookServer::leave)
                .doFinally(signal -> {
                    hook.close();
                    watch.close();
                    hpas.close();
                    api.client.close();
                })
                .toFuture();
    }

    void awaitHeldHooks() {
        closing.join();
    }

    private String tail(Pod pod, String container, int lines) {
        String text = log(pod, container, log -> log.tailingLines(lines));
        // Kubernetes cuts a long answer at its end, which is the part that matters.
        return lines > 1 && text.getBytes(UTF_8).length >= LOG_BYTES ? tail(pod, container, lines / 2) : text;
    }

    private String log(Pod pod, String container, Function<TimeTailPrettyLoggable, Loggable> part) {
        try {
            return api.call(client -> part.apply(client.pods()
                            .resource(pod)
                            .inContainer(container)
                            .usingTimestamps()
                            .limitBytes(LOG_BYTES))
                    .withReadyWaitTimeout(0)
                    .getLog());
        } catch (ClusterApi.Refusal refusal) {
            boolean notStartedOrGone = refusal.status == 400 || refusal.status == 404;
            if (notStartedOrGone) {
                return "";
            }
            throw new RuntimeUnreachable("Kubernetes refuses the log: " + refusal.getMessage(), refusal);
        }
    }

    private void removeOverduePods(Instant now) {
        for (Pod pod : watch.pods()) {
            if (Deletion.of(pod).filter(deletion -> deletion.isOverdue(now)).isPresent()) {
                var meta = pod.getMetadata();
                log.warn(
                        "Removing pod {}/{}, which has drained but outlasts SIGTERM",
                        meta.getNamespace(),
                        meta.getName());
                api.deletePod(meta.getNamespace(), meta.getName(), meta.getUid(), Duration.ZERO);
            }
        }
    }

    private Consumer<Instant> asLeader(Consumer<Instant> writes) {
        return now -> {
            if (leadership.leads()) {
                writes.accept(now);
            }
        };
    }

    private void every(int seconds, String name, Consumer<Instant> chore) {
        var thread = Schedulers.newBoundedElastic(1, 1, name, 60, true);
        Runnable guarded = () -> {
            try {
                if (watch.trouble().isEmpty()) {
                    chore.accept(Instant.now());
                }
            } catch (RuntimeException e) {
                log.warn("Could not keep up with {}: {}", name, e.toString());
            }
        };
        thread.schedulePeriodically(guarded, 1, seconds, TimeUnit.SECONDS);
        chores.add(thread);
    }
}
