package dev.sluice.gateway.cluster.docker;

import com.github.dockerjava.api.command.InspectVolumeResponse;
import com.github.dockerjava.api.model.Container;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes this Sluice's containers and volumes that belong to no pod. It is the one way in which a pod's remains go, so
 * it also covers a gateway that was killed halfway, and a start that finished after its pod was stopped.
 */
final class Sweeper {
    private static final Logger log = LoggerFactory.getLogger(Sweeper.class);

    private final Engine engine;
    private final Instance instance;
    private final Runnable removedOne;
    private final Set<String> pods = ConcurrentHashMap.newKeySet();
    private final Set<String> underWay = ConcurrentHashMap.newKeySet();

    Sweeper(Engine engine, Instance instance, Runnable removedOne) {
        this.engine = engine;
        this.instance = instance;
        this.removedOne = removedOne;
    }

    /** Called before anything is made for the pod. */
    void keep(String podUid) {
        pods.add(podUid);
    }

    void release(String podUid) {
        pods.remove(podUid);
    }

    /** Returns whether there was nothing to remove. */
    boolean sweep(List<Container> containers) {
        Set<String> stillMounting = new HashSet<>();
        for (Container container : containers) {
            if (isLeftOver(container.getLabels())) {
                stillMounting.add(container.getLabels().get(Instance.POD_UID));
                remove(container.getId(), () -> engine.remove(container.getId()));
            }
        }
        List<InspectVolumeResponse> volumes = Objects.requireNonNullElse(
                        engine.api
                                .listVolumesCmd()
                                .withFilter("label", List.of(instance.selector()))
                                .exec()
                                .getVolumes(),
                        List.<InspectVolumeResponse>of())
                .stream()
                .filter(volume -> isLeftOver(volume.getLabels()))
                .toList();
        volumes.stream()
                .filter(volume -> !stillMounting.contains(volume.getLabels().get(Instance.POD_UID)))
                .map(InspectVolumeResponse::getName)
                .forEach(name ->
                        remove(name, () -> engine.api.removeVolumeCmd(name).exec()));
        return stillMounting.isEmpty() && volumes.isEmpty();
    }

    private boolean isLeftOver(Map<String, String> labels) {
        return labels.containsKey(Instance.POD_UID) && !pods.contains(labels.get(Instance.POD_UID));
    }

    private void remove(String id, Runnable removal) {
        if (!underWay.add(id)) {
            return;
        }
        var unused = engine.insist(
                        () -> true,
                        () -> Engine.ifFound(() -> {
                            removal.run();
                            return id;
                        }))
                .whenComplete((removed, failure) -> {
                    underWay.remove(id);
                    if (failure == null) {
                        removedOne.run();
                    } else {
                        log.warn("Could not remove {} yet: {}", id, Engine.explain(failure));
                    }
                });
    }
}
