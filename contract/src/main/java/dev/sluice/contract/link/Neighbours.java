package dev.sluice.contract.link;

import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;

/** Makes the links to a service's neighbours. */
public final class Neighbours {
    private final Links links;
    private final CircuitBreakerRegistry breakers;

    Neighbours(Links links, CircuitBreakerRegistry breakers) {
        this.links = links;
        this.breakers = breakers;
    }

    public Neighbour reach(String name, Role as) {
        return new Neighbour(links.urlOf(name), links.tokenOf(as), breakers.circuitBreaker(name));
    }
}
