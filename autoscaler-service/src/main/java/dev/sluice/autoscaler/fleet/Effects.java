package dev.sluice.autoscaler.fleet;

import dev.sluice.autoscaler.activators.Activator;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.pod.PodSetOrder;
import dev.sluice.contract.route.Route;

/** All that the {@link Fleet} does to the world. No call may block, or call back before it returns. */
public interface Effects {
    /** Returns the position from which activators have this route. */
    FeedPosition route(Route route);

    FeedPosition deleteRoute(ServiceId service);

    void capacity(ServiceCapacity capacity);

    void deleteCapacity(ServiceId service);

    /** To be answered with {@link Fleet#answered}, also if it fails. */
    void order(PodSetOrder order);

    void stop(Pod pod);

    /** To be answered with {@link Fleet#activatorEnded} if it has. */
    void askIfEnded(Activator.Identity activator);

    /** What runs of this service is newer than all that the rollout service knows, as after a restore. */
    void stranded(ServiceId service);

    /** Deciding for this service threw. It is tried again at the next tick. */
    void failed(ServiceId service, RuntimeException fault);
}
