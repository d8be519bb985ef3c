package dev.sluice.e2e.harness;

import static dev.sluice.e2e.harness.Installed.NAMESPACE;
import static dev.sluice.e2e.harness.Installed.kubectl;
import static dev.sluice.e2e.harness.Patience.await;

import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** Harm to an {@link Installed} Sluice. Signals go only to processes of the test cluster, which runs on this machine. */
public final class Faults {
    private final Installed sluice;

    /** A fault that lasts until it is closed. */
    public interface Lasting extends AutoCloseable {
        @Override
        void close();
    }

    public Faults(Installed sluice) {
        this.sluice = sluice;
    }

    /** The name in the controller's lease, which is new with every run of a replica. */
    public String leaseHolder(String controller) {
        return sluice.client()
                .leases()
                .inNamespace(NAMESPACE)
                .withName("sluice-" + controller)
                .require()
                .getSpec()
                .getHolderIdentity();
    }

    public Pod leader(String controller) {
        String name = leaseHolder(controller).split("_")[0];
        return sluice.client().pods().inNamespace(NAMESPACE).withName(name).require();
    }

    public void kill(Pod pod) {
        processOf(pod).destroyForcibly();
    }

    public Lasting freeze(Pod pod) {
        return freeze(processOf(pod));
    }

    /** Frozen, it neither answers nor refuses, which is harder on its clients than an end. */
    public Lasting cutOffTheApiServer() {
        Path ours = link(Path.of("/proc/self/ns/net"));
        return freeze(find(process -> process.info().command().orElse("").endsWith("/kube-apiserver")
                && ours.equals(link(proc(process, "ns/net")))));
    }

    /** Removes every pod of these components. On closing, waits until they are back. */
    public Lasting stop(String... components) {
        List<Integer> replicas = List.of(components).stream()
                .map(component -> sluice.pods(component).size())
                .toList();
        for (String component : components) {
            kubectl("scale", workload(component), "--replicas=0").ok();
        }
        for (String component : components) {
            await("the end of " + component).until(() -> sluice.pods(component).isEmpty());
        }
        return () -> {
            for (int i = 0; i < components.length; i++) {
                kubectl("scale", workload(components[i]), "--replicas=" + replicas.get(i))
                        .ok();
            }
            awaitRecovery(components);
        };
    }

    public void awaitRecovery(String... components) {
        for (String component : components) {
            kubectl("rollout", "status", workload(component), "--timeout=5m").ok();
        }
    }

    public int restarts(Pod pod) {
        return sluice.client()
                .resource(pod)
                .require()
                .getStatus()
                .getContainerStatuses()
                .get(0)
                .getRestartCount();
    }

    private static String workload(String component) {
        return (component.equals("postgres") ? "statefulset" : "deployment") + "/sluice-" + component;
    }

    public static Lasting freeze(ProcessHandle process) {
        Command.run("sh", "-c", "kill -STOP " + process.pid()).ok();
        return () -> Command.run("sh", "-c", "kill -CONT " + process.pid()).ok();
    }

    private static ProcessHandle processOf(Pod pod) {
        String container =
                pod.getStatus().getContainerStatuses().get(0).getContainerID().split("://")[1];
        return find(process -> {
            try {
                return Files.readString(proc(process, "cgroup")).contains(container);
            } catch (IOException ended) {
                return false;
            }
        });
    }

    private static ProcessHandle find(Predicate<ProcessHandle> wanted) {
        return ProcessHandle.allProcesses().filter(wanted).findFirst().orElseThrow();
    }

    private static Path proc(ProcessHandle process, String file) {
        return Path.of("/proc", Long.toString(process.pid()), file);
    }

    private static Path link(Path path) {
        try {
            return Files.readSymbolicLink(path);
        } catch (IOException ended) {
            return path;
        }
    }
}
