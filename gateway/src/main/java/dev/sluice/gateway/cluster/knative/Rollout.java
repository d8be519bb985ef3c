package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.knative.Ruling;
import dev.sluice.contract.link.Neighbour;
import java.util.Optional;
import reactor.core.publisher.Mono;

/** The rollout service, which judges and stores what the objects say. A call throws while it is away. */
record Rollout(Neighbour neighbour) {
    Mono<Ruling> review(String path, Object order) {
        return neighbour.post(path, order, Ruling.class);
    }

    /** Blocks. Gives the reason if the order is refused. */
    Optional<String> order(String path, Object order) {
        return review(path, order).mapNotNull(Ruling::refusal).blockOptional();
    }
}
