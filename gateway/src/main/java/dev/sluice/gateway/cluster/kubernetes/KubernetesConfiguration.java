package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.Namespaces;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.contract.link.Neighbours;
import dev.sluice.contract.link.Role;
import dev.sluice.gateway.cluster.PodBoard;
import dev.sluice.gateway.cluster.PodRuntime;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Spring Cloud Kubernetes supplies the client's settings, from the pod's service account or from KUBECONFIG. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "sluice.runtime", havingValue = "kubernetes")
@EnableConfigurationProperties(KubernetesSettings.class)
class KubernetesConfiguration {
    @Bean
    Namespaces namespaces(Environment environment) {
        return new Namespaces(
                Binder.get(environment)
                        .bind("sluice.namespaces", Bindable.listOf(String.class))
                        .orElseGet(List::of),
                environment.getProperty("sluice.own-namespace", ""));
    }

    /** Not Spring's client, which is closed as soon as the gateway is told to stop. The runtime closes this one. */
    @Bean(destroyMethod = "")
    ClusterApi clusterApi(Config config, CircuitBreakerRegistry breakers) {
        return new ClusterApi(
                new KubernetesClientBuilder().withConfig(config).build(), breakers.circuitBreaker("kubernetes"));
    }

    @Bean(initMethod = "start")
    PodRuntime kubernetesRuntime(
            ClusterApi api, Namespaces namespaces, PodBoard board, Leadership leadership, KubernetesSettings settings) {
        var runtime = new KubernetesRuntime(api, namespaces, board, leadership, settings.drainHook());
        // These run once all else has stopped, so that another replica can lead meanwhile.
        SpringApplication.getShutdownHandlers().add(runtime::awaitHeldHooks);
        return runtime;
    }

    @Bean
    Looks looks() {
        return new Looks();
    }

    @Bean
    @ConditionalOnExpression("'${sluice.kubernetes.internal-host:}' != ''")
    Aliases aliases(
            ClusterApi api,
            Namespaces namespaces,
            Leadership leadership,
            Neighbours neighbours,
            Looks looks,
            KubernetesSettings settings,
            MeterRegistry meters) {
        var aliases = new Aliases(
                api, namespaces, leadership, neighbours.reach("rollout", Role.SERVICE), looks, settings.internalHost());
        Gauge.builder("sluice.gateway.names.missing", aliases::missing)
                .description("Names of services and tags that are not in the cluster's DNS")
                .register(meters);
        leadership.whenElected(aliases::start);
        return aliases;
    }
}
