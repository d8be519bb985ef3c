package dev.sluice.rollout.catalog;

import dev.sluice.contract.knative.Manager;
import dev.sluice.rollout.domain.DomainMapping;
import dev.sluice.rollout.input.Refusal;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Mono;

/** Changes domain mappings, on the {@link Registrar}'s thread, so that two namespaces can never both get a host. */
public final class DomainRegistrar {
    /** They travel with each change of the service's pods. */
    private static final int MOST_PER_TARGET = 1_000;

    private final Registrar registrar;
    private final Ledger ledger;
    private final Domains domains;

    /** A mapping as an apply left it. */
    public record Applied(DomainMapping mapping, boolean created) {}

    public DomainRegistrar(Registrar registrar, Ledger ledger, Catalog catalog) {
        this.registrar = registrar;
        this.ledger = ledger;
        this.domains = catalog.domains();
    }

    /**
     * Creates or updates a mapping.
     *
     * @param manager absent for REST
     * @param mayRead the namespaces that a refusal may name
     */
    public Mono<Applied> apply(
            DomainMapping.Written written, @Nullable Manager manager, Predicate<String> mayRead, Request request) {
        return registrar.run(request, () -> {
            DomainMapping current = domains.find(written.host());
            if (current != null) {
                if (!current.namespace().equals(written.namespace())) {
                    throw taken(current, mayRead);
                }
                current.checkMayBecome(written, manager);
            }
            DomainMapping next = DomainMapping.of(written, manager, current, request.actor(), Registrar.now());
            domains.checkNotAShortName(next.host());
            checkRoom(next);
            if (!request.dryRun() && !next.equals(current)) {
                ledger.commit(next.host(), next);
                // The service that gets the host comes first, so that a host that moves always has a route.
                resettle(Stream.concat(Stream.of(next), Stream.ofNullable(current)));
            }
            return new Applied(next, current == null);
        });
    }

    /** Gives the mapping as it last was. {@code check} throws if it is not the caller's. */
    public Mono<DomainMapping> delete(String namespace, String host, Request request, Consumer<DomainMapping> check) {
        return registrar.run(request, () -> {
            DomainMapping current = domains.get(namespace, host);
            check.accept(current);
            if (!request.dryRun()) {
                ledger.commit(host, null);
                resettle(Stream.of(current));
            }
            return current;
        });
    }

    private void resettle(Stream<DomainMapping> changed) {
        registrar.resettle(changed.flatMap(mapping -> domains.serviceAt(mapping.target()).stream()));
    }

    private void checkRoom(DomainMapping mapping) {
        Set<String> hosts = domains.hostsOf(mapping.target());
        if (hosts.size() >= MOST_PER_TARGET && !hosts.contains(mapping.host())) {
            throw new Refusal(
                    HttpStatus.UNPROCESSABLE_CONTENT,
                    MOST_PER_TARGET + " hosts are mapped to " + mapping.target() + ", which is the most. Delete one.");
        }
    }

    private static Refusal taken(DomainMapping rival, Predicate<String> mayRead) {
        String owner = mayRead.test(rival.namespace()) ? "namespace '" + rival.namespace() + "'" : "another namespace";
        return new Refusal(
                HttpStatus.CONFLICT,
                "The host '" + rival.host() + "' belongs to " + owner
                        + ". Its DomainMapping there must be deleted first.");
    }
}
