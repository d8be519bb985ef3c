package dev.sluice.gateway.cluster.process;

import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Placement;
import dev.sluice.gateway.cluster.kubelet.FreePorts;
import dev.sluice.gateway.cluster.kubelet.Host;
import dev.sluice.gateway.cluster.kubelet.Loop;
import dev.sluice.gateway.cluster.kubelet.PodFiles;
import dev.sluice.gateway.cluster.kubelet.PodRecord;
import dev.sluice.gateway.cluster.kubelet.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** Runs containers as processes of this machine. */
record ProcessHost(PodFiles files, Path workingDirectory, Loop loop) implements Host {
    @Override
    public CompletableFuture<?> open(Set<String> recorded) {
        return CompletableFuture.completedFuture(this);
    }

    @Override
    public Optional<String> trouble() {
        return Optional.empty();
    }

    @Override
    public Optional<Fault> refusal(JsonNode spec) {
        return ProcessSupport.refusal(spec);
    }

    @Override
    public int port(PodTemplate template, Set<Integer> taken) throws IOException {
        return FreePorts.next(taken);
    }

    @Override
    public Sandbox sandbox(PodRecord.Identity pod) {
        return new ProcessSandbox(files.directoryOf(pod.uid()), workingDirectory, loop);
    }

    @Override
    public Duration logsKept() {
        return Duration.ofHours(1);
    }

    @Override
    public boolean hasEnded(Placement activator) {
        return activator.kind() == Placement.Kind.PROCESS && ProcessId.hasEnded(activator);
    }

    @Override
    public boolean keepsPods() {
        return false;
    }

    @Override
    public void close() {}
}
