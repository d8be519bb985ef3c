package dev.sluice.rollout.catalog;

import dev.sluice.contract.ServiceId;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.manifest.Manifest;
import dev.sluice.rollout.manifest.Submission;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.traffic.Hosts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** Who has which host and which revision name. In a namespace, each belongs to one service at most. */
final class Claims {
    private record Claim(boolean host, String namespace, String name) {}

    private final Map<Claim, ServiceId> owners = new HashMap<>();
    private final @Nullable Claims base;

    Claims() {
        this.base = null;
    }

    private Claims(Claims base) {
        this.base = base;
    }

    /** For the services of one file to claim in, before any of them is stored. */
    Claims draft() {
        return new Claims(this);
    }

    void update(Change change) {
        Service before = change.before();
        Service after = change.after();
        if (before != null
                && after != null
                && hosts(before).equals(hosts(after))
                && before.revisions().keySet().equals(after.revisions().keySet())) {
            return;
        }
        Stream.ofNullable(before).flatMap(Claims::of).forEach(owners::remove);
        Stream.ofNullable(after).flatMap(Claims::of).forEach(claim -> owners.put(claim, change.id()));
    }

    boolean revisionTaken(ServiceId by, String name) {
        return rival(new Claim(false, by.namespace(), name), by) != null;
    }

    void checkHosts(Submission submission) {
        Manifest manifest = submission.manifest();
        if (manifest.routed()) {
            checkHost(manifest, null, submission.name());
            submission.tags().forEach(tag -> checkHost(manifest, tag.text(), tag));
        }
    }

    private void checkHost(Manifest manifest, @Nullable String tag, Field field) {
        ServiceId id = manifest.id();
        String label = Hosts.label(manifest.host(), tag);
        ServiceId rival = rival(new Claim(true, id.namespace(), label), id);
        if (rival != null) {
            throw field.refusal(
                    HttpStatus.CONFLICT,
                    "the host '" + label + "." + id.namespace() + "' belongs to service " + rival + "; choose another "
                            + (tag == null ? "name" : "tag"));
        }
    }

    private @Nullable ServiceId rival(Claim claim, ServiceId of) {
        ServiceId owner = owners.get(claim);
        if (owner == null) {
            return base == null ? null : base.rival(claim, of);
        }
        return owner.equals(of) ? null : owner;
    }

    private static Stream<Claim> of(Service service) {
        String namespace = service.id().namespace();
        return Stream.concat(
                hosts(service).stream().map(host -> new Claim(true, namespace, host)),
                service.revisions().keySet().stream().map(name -> new Claim(false, namespace, name)));
    }

    /** A tag that left the spec stays claimed for as long as an activator may route it. */
    static Set<String> hosts(Service service) {
        ServiceId host = service.manifest().host();
        Set<String> hosts = new HashSet<>(service.manifest().routed() ? Set.of(host.name()) : Set.of());
        service.manifest().traffic().forEach(target -> hosts.add(Hosts.label(host, target.tag())));
        service.status().route().assignments().forEach(routed -> hosts.add(Hosts.label(host, routed.tag())));
        service.status().served().forEach(served -> hosts.add(Hosts.label(host, served.tag())));
        return hosts;
    }
}
