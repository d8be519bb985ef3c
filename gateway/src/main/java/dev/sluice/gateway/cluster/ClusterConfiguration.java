package dev.sluice.gateway.cluster;

import dev.sluice.contract.leader.LeaderConfiguration;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.contract.leader.ToLeader;
import dev.sluice.gateway.cluster.probe.Prober;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Set;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** What all runtimes share. Each has a configuration of its own, which {@code sluice.runtime} selects. */
@Configuration(proxyBeanMethods = false)
@Import(LeaderConfiguration.class)
class ClusterConfiguration {
    /** Every replica watches pods, answers drain hooks and serves logs. Only the leader takes orders. */
    @Bean
    ToLeader toLeader(Leadership leadership) {
        return new ToLeader(leadership, "/internal/**");
    }

    @Bean
    static Prober prober(@Value("${sluice.runtime}") String runtime) {
        if (!Set.of("process", "docker", "kubernetes").contains(runtime)) {
            throw new IllegalArgumentException("sluice.runtime must be process, docker or kubernetes, not " + runtime);
        }
        return new Prober();
    }

    @Bean
    PodBoard podBoard(Prober prober, Leadership leadership, MeterRegistry meters) {
        var board = new PodBoard(prober, leadership, meters);
        Gauge.builder("sluice.gateway.pods", board, PodBoard::size).register(meters);
        return board;
    }

    @Bean
    HealthIndicator runtimeHealthIndicator(PodRuntime runtime) {
        return () -> runtime.trouble()
                .map(why -> Health.down().withDetail("reason", why))
                .orElseGet(Health::up)
                .build();
    }
}
