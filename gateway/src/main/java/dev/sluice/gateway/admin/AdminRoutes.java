package dev.sluice.gateway.admin;

import dev.sluice.contract.link.Links;
import dev.sluice.contract.link.Neighbour;
import dev.sluice.contract.link.Role;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import org.springframework.cloud.gateway.config.HttpClientCustomizer;
import org.springframework.cloud.gateway.route.Route;
import org.springframework.cloud.gateway.route.RouteLocator;
import org.springframework.cloud.gateway.route.builder.BooleanSpec;
import org.springframework.cloud.gateway.route.builder.Buildable;
import org.springframework.cloud.gateway.route.builder.RouteLocatorBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Sends each path of the public API to the service that owns it. The gateway's own controllers come first. */
@Configuration(proxyBeanMethods = false)
class AdminRoutes {
    private static final String SERVICE = "/api/v1/namespaces/*/services/*";

    private final Links links;
    private final CircuitBreakerRegistry breakers;

    AdminRoutes(Links links, CircuitBreakerRegistry breakers) {
        this.links = links;
        this.breakers = breakers;
    }

    @Bean
    static HttpClientCustomizer followingMoves() {
        return Neighbour::followingMoves;
    }

    @Bean
    RouteLocator publicApi(RouteLocatorBuilder builder) {
        return builder.routes()
                .route(
                        "autoscaler",
                        route -> passTo(
                                "autoscaler",
                                route.order(1)
                                        .path(
                                                SERVICE + "/pods",
                                                SERVICE + "/pods/*",
                                                SERVICE + "/scaling/**",
                                                "/api/v1/activity")))
                .route("rollout", route -> passTo("rollout", route.order(2).path("/api/**")))
                .build();
    }

    private Buildable<Route> passTo(String neighbour, BooleanSpec paths) {
        var call = new NeighbourCall(links.tokenOf(Role.SERVICE), breakers.circuitBreaker(neighbour));
        return paths.filters(filters -> filters.filter(call)).uri(links.urlOf(neighbour));
    }
}
