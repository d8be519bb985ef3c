package dev.sluice.activator.rig;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.plan.RequestRules;
import dev.sluice.contract.plan.Split;
import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.route.Backend;
import dev.sluice.contract.route.Route;
import dev.sluice.contract.route.SlotOwner;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Builds the backends and routes of a test. Every service is in namespace {@code test}. */
public final class Revision {
    private final RevisionId id;
    private RequestRules.Protocol protocol = RequestRules.Protocol.HTTP1;
    private List<Backend.Endpoint> pods = List.of();
    private int limit;
    private int softLimit = 1000;
    private Duration timeout = Duration.ofMinutes(5);
    private Duration responseStart = Duration.ZERO;
    private Duration idle = Duration.ZERO;
    private SlotOwner slots;
    private Fault fault;

    private Revision(String name) {
        id = new RevisionId(new ServiceId("test", name.split("-")[0]), name, "uid-" + name);
    }

    /** {@code shop-1} is a revision of the service {@code shop}. */
    public static Revision named(String name) {
        return new Revision(name);
    }

    public static Backend.Endpoint pod(int port) {
        return new Backend.Endpoint("pod-" + port, new Address("127.0.0.1", port));
    }

    public Revision on(Backend.Endpoint... endpoints) {
        pods = List.of(endpoints);
        return this;
    }

    public Revision speaking(RequestRules.Protocol next) {
        protocol = next;
        return this;
    }

    public Revision hardLimit(int concurrency, SlotOwner owner) {
        limit = concurrency;
        slots = owner;
        return this;
    }

    public Revision softLimit(int requests) {
        softLimit = requests;
        return this;
    }

    public Revision timeoutsMillis(int whole, int untilResponse, int betweenWrites) {
        timeout = Duration.ofMillis(whole);
        responseStart = Duration.ofMillis(untilResponse);
        idle = Duration.ofMillis(betweenWrites);
        return this;
    }

    public Revision fault(Fault.Kind kind, String reason, String message) {
        fault = new Fault(kind, reason, message);
        return this;
    }

    public Backend backend() {
        return new Backend(
                id, new RequestRules(protocol, limit, timeout, responseStart, idle), pods, softLimit, slots, fault);
    }

    /** All the traffic of the host that has the service's name, and of the internal host {@code NAME.svc}. */
    public Route alone() {
        String service = id.service().name();
        var split = new Split(List.of(service), List.of(service + ".svc"), List.of(new Split.Share(id.name(), 100)));
        return new Route(id.service(), List.of(split), List.of(backend()));
    }

    /** This revision gets {@code percent} of the service's host and the other the rest; each has a tag host too. */
    public Route sharing(int percent, Revision other) {
        var shares = Stream.of(new Split.Share(id.name(), percent), new Split.Share(other.id.name(), 100 - percent))
                .filter(share -> share.percent() > 0)
                .toList();
        var main = new Split(List.of(id.service().name()), List.of(), shares);
        return new Route(id.service(), List.of(main, tag(), other.tag()), List.of(backend(), other.backend()));
    }

    private Split tag() {
        return new Split(List.of(id.name()), List.of(), List.of(new Split.Share(id.name(), 100)));
    }
}
