package dev.sluice.contract.link;

import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.micrometer.tagged.TaggedCircuitBreakerMetrics;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.server.WebExceptionHandler;
import tools.jackson.databind.json.JsonMapper;

/** What every service imports. Each adds its own {@link TokenGuard}, and imports {@code sluice-defaults.yaml}. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(Links.class)
public class LinkConfiguration {
    /** A breaker stays open only briefly, because a held request may be waiting for the next call. */
    @Bean
    CircuitBreakerRegistry circuitBreakers() {
        return CircuitBreakerRegistry.of(CircuitBreakerConfig.custom()
                .slidingWindowSize(20)
                .minimumNumberOfCalls(10)
                .failureRateThreshold(80)
                .waitDurationInOpenState(Duration.ofMillis(500))
                .permittedNumberOfCallsInHalfOpenState(2)
                .build());
    }

    @Bean
    MeterBinder circuitBreakerMetrics(CircuitBreakerRegistry breakers) {
        return TaggedCircuitBreakerMetrics.ofCircuitBreakerRegistry(breakers);
    }

    @Bean
    Neighbours neighbours(Links links, CircuitBreakerRegistry breakers) {
        return new Neighbours(links, breakers);
    }

    @Bean
    WebExceptionHandler problems(JsonMapper json) {
        return new Problems(json);
    }
}
