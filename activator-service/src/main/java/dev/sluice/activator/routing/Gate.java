package dev.sluice.activator.routing;

import dev.sluice.activator.admission.Admission;
import dev.sluice.activator.admission.Effects;
import dev.sluice.activator.admission.Failure;
import dev.sluice.activator.admission.PodState;
import dev.sluice.activator.admission.Reach;
import dev.sluice.activator.admission.Retries;
import dev.sluice.activator.admission.Ticket;
import dev.sluice.activator.admission.WaitingRoom;
import dev.sluice.activator.net.Clock;
import dev.sluice.activator.slots.Outbox;
import dev.sluice.activator.slots.SlotMessage;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.plan.RequestRules;
import dev.sluice.contract.route.Backend;
import dev.sluice.contract.route.Route;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One service's {@link Admission}, shared by the event loops. Its lock is the only one that a request takes on its way
 * to a free pod, and is held for a few counters' worth of time. Since routes change and loads are read under the same
 * lock, a report can't miss a request that went to a pod under older routes.
 */
public final class Gate {
    /** What all gates share. */
    record Shared(String self, WaitingRoom room, Outbox peers, Prober prober, Runnable reportNow, Set<Gate> busy) {}

    private final ServiceId service;
    private final Shared shared;
    private final Admission admission;
    private List<Backend> backends = List.of();
    private boolean busy;

    Gate(ServiceId service, Shared shared) {
        this.service = service;
        this.shared = shared;
        this.admission = new Admission(shared.self, shared.room, new Wiring(), new SplittableRandom());
    }

    public synchronized @Nullable PodState arrive(Ticket ticket) {
        markBusy();
        return admission.arrive(ticket);
    }

    public synchronized void grew(Ticket ticket, int bytes) {
        admission.grew(ticket, bytes, Clock.now());
    }

    public synchronized void answered(Ticket ticket) {
        admission.answered(ticket, Clock.now());
    }

    public synchronized void becameStream(Ticket ticket, long headAt) {
        admission.becameStream(ticket, headAt, Clock.now());
    }

    public synchronized Retries.Verdict failed(Ticket ticket, Failure failure, boolean idempotent, boolean bodyKept) {
        return admission.failed(ticket, failure, idempotent, bodyKept, Clock.now());
    }

    public synchronized void leave(Ticket ticket, long headAt, boolean failed) {
        admission.leave(ticket, headAt, failed, Clock.now());
    }

    public synchronized String whyWaiting(Ticket ticket) {
        return admission.whyWaiting(ticket);
    }

    public synchronized void suspect(PodState pod) {
        admission.suspect(pod);
    }

    ServiceId service() {
        return service;
    }

    synchronized void follow(Route route) {
        backends = route.backends();
        admission.follow(route, Clock.now());
    }

    synchronized void receive(String peer, SlotMessage message) {
        admission.receive(peer, message, Clock.now());
    }

    synchronized void linkRestored(String peer) {
        admission.linkRestored(peer, Clock.now());
    }

    synchronized void advance() {
        admission.advance(Clock.now());
    }

    synchronized List<RevisionLoad> takeLoads() {
        List<RevisionLoad> loads = admission.takeLoads(Clock.now());
        if (loads.isEmpty()) {
            busy = false;
            shared.busy.remove(this);
        }
        return loads;
    }

    synchronized boolean isVacant() {
        return admission.isVacant();
    }

    private synchronized void probed(PodState pod, Reach reach) {
        markBusy();
        admission.probed(pod, reach, Clock.now());
    }

    private boolean speaksHttp2(PodState pod) {
        return backends.stream()
                .filter(backend -> backend.requests().protocol() == RequestRules.Protocol.H2C)
                .flatMap(backend -> backend.pods().stream())
                .anyMatch(endpoint -> endpoint.address().equals(pod.address()));
    }

    private void markBusy() {
        if (!busy) {
            busy = true;
            shared.busy.add(this);
        }
    }

    private final class Wiring implements Effects {
        @Override
        public boolean send(String peer, SlotMessage message) {
            return shared.peers.send(peer, message);
        }

        @Override
        public void reportNow() {
            shared.reportNow.run();
        }

        @Override
        public void probe(PodState pod, long delayNanos) {
            shared.prober.probe(pod.address(), speaksHttp2(pod), delayNanos, reach -> probed(pod, reach));
        }
    }
}
