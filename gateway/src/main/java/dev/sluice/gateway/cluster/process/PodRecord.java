package dev.sluice.gateway.cluster.process;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.contract.pod.Fault;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that the next gateway needs to take a pod over. */
record PodRecord(
        Identity identity, @Nullable Instant stoppedAt, boolean ended, Map<String, ContainerState> containers) {

    /** What never changes. */
    record Identity(RevisionId revision, String name, String uid, Instant createdAt, PodTemplate template, int port) {
        String key() {
            return revision.namespace() + "/" + name;
        }
    }

    /**
     * One container.
     *
     * @param process null unless it is running
     * @param starts how often it has been started, or tried to be
     * @param started it runs and is past its startup probe; for an init container, it has completed
     */
    record ContainerState(
            @Nullable ProcessId process,
            int starts,
            boolean started,
            boolean ready,
            @Nullable Fault fault) {
        static final ContainerState NEW = new ContainerState(null, 0, false, false, null);
    }
}
