package dev.sluice.rollout.domain;

import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.status.Condition;
import dev.sluice.rollout.traffic.Hosts;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A domain mapping's conditions, with Knative's names and reasons. They follow from its service, and aren't stored. */
public final class MappingConditions {
    private static final String CLAIMED = "DomainClaimed";
    private static final String RESOLVED = "ReferenceResolved";
    private static final String INGRESS = "IngressReady";

    private MappingConditions() {}

    public static List<Condition> of(DomainMapping mapping, @Nullable Service service, Hosts hosts) {
        // The operator may have changed Sluice's own domain since the host was accepted.
        Optional<String> objection = hosts.objectionToMapping(mapping.host());
        Condition claimed = objection
                .map(why -> Condition.unmet(CLAIMED, "DomainClaimFailed", "The host " + why + "."))
                .orElse(Condition.met(CLAIMED));
        Condition resolved = service != null
                ? Condition.met(RESOLVED)
                : Condition.unmet(
                        RESOLVED,
                        "ResolveFailed",
                        "Namespace '" + mapping.namespace() + "' has no service '"
                                + mapping.target().name() + "'.");
        Condition ingress = service != null && isRouted(mapping.host(), service, hosts)
                ? Condition.met(INGRESS)
                : Condition.unknown(
                        INGRESS, "IngressNotConfigured", "Waiting for every activator to have a route for the host.");
        var certificate = new Condition(
                "CertificateProvisioned", "True", "TLSNotEnabled", "Sluice issues no certificates.", null, null);
        return List.of(certificate, claimed, ingress, Condition.readyOf(claimed, resolved, ingress), resolved);
    }

    /** A shift of traffic, which activators have yet to apply, takes no host away from them. */
    private static boolean isRouted(String host, Service service, Hosts hosts) {
        var status = service.status();
        return !status.served().isEmpty()
                && hosts
                        .splits(
                                service.manifest(),
                                status.route(),
                                service.publication().routedDomains(),
                                null)
                        .stream()
                        .anyMatch(split -> split.publicHosts().contains(host));
    }
}
