package dev.sluice.gateway.admin.access;

import dev.sluice.contract.access.Grant;
import dev.sluice.contract.link.Links;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The tokens that open the admin door now. They are looked up by digest, so timing tells nothing about one. */
public final class Tokens {
    private final Caller admin;
    private final Sinks.Many<Boolean> changes = Sinks.many().replay().latestOrDefault(true);
    private volatile Map<String, Caller> byDigest;

    Tokens(String adminToken) {
        admin = new Caller(Grant.ADMIN, TokensFile.digest(adminToken));
        byDigest = Map.of(admin.digest(), admin);
    }

    public Optional<Caller> callerOf(String token) {
        // A digest in the file says nothing of its token's length, and may be that of an unset variable.
        return token.length() < Links.SHORTEST_TOKEN
                ? Optional.empty()
                : Optional.ofNullable(byDigest.get(TokensFile.digest(token)));
    }

    /** False once the caller's token is gone, or grants something else. */
    public boolean isValid(Caller caller) {
        return caller.equals(byDigest.get(caller.digest()));
    }

    /** Completes when the caller is no longer valid. */
    public Mono<Void> revocationOf(Caller caller) {
        return changes.asFlux().filter(change -> !isValid(caller)).next().then();
    }

    /** Puts these in the place of all but the admin. */
    synchronized void replace(List<Caller> callers) {
        byDigest = Stream.concat(Stream.of(admin), callers.stream())
                .collect(Collectors.toUnmodifiableMap(Caller::digest, caller -> caller));
        changes.tryEmitNext(true).orThrow();
    }
}
