package dev.sluice.gateway.cluster.kubelet;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.contract.pod.Fault;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the next gateway needs to take a pod over.
 *
 * @param network null until its sandbox is open
 */
public record PodRecord(
        Identity identity,
        Sandbox.@Nullable Network network,
        @Nullable Instant stoppedAt,
        boolean ended,
        Map<String, ContainerState> containers) {

    /** What never changes. */
    public record Identity(
            RevisionId revision, String name, String uid, Instant createdAt, PodTemplate template, int port) {
        String key() {
            return revision.namespace() + "/" + name;
        }
    }

    /**
     * One container.
     *
     * @param run null unless it is running
     * @param starts how often it has been started, or tried to be
     * @param started it runs and is past its startup probe; for an init container, it has completed
     */
    public record ContainerState(
            @JsonAlias("process") Run.@Nullable Id run,
            int starts,
            boolean started,
            boolean ready,
            @Nullable Fault fault,
            @Nullable String imageId) {
        static final ContainerState NEW = new ContainerState(null, 0, false, false, null, null);

        /** A crash is told until the container is ready again, so that it never flickers. */
        ContainerState launched(Run as) {
            return new ContainerState(
                    as.id(), starts + 1, false, false, wasNotPulled(fault) ? null : fault, as.imageId());
        }

        /** A failed pull is no restart. */
        ContainerState notLaunched(Fault why) {
            return new ContainerState(null, wasNotPulled(why) ? starts : starts + 1, false, false, why, imageId);
        }

        ContainerState pastStartup(boolean nowReady) {
            return new ContainerState(run, starts, true, nowReady, nowReady ? null : fault, imageId);
        }

        ContainerState beingKilled() {
            return new ContainerState(run, starts, false, false, fault, imageId);
        }

        ContainerState exited(boolean completed, @Nullable Fault why) {
            return new ContainerState(null, starts, completed, false, why, imageId);
        }

        private static boolean wasNotPulled(@Nullable Fault fault) {
            return fault != null && fault.kind() == Fault.Kind.PULL;
        }
    }
}
