package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.gateway.cluster.PodBoard;
import dev.sluice.gateway.cluster.PodRuntime;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Spring Cloud Kubernetes supplies the client, from the pod's service account or from KUBECONFIG. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "sluice.runtime", havingValue = "kubernetes")
@EnableConfigurationProperties(DrainHook.Settings.class)
class KubernetesConfiguration {
    @Bean(initMethod = "start")
    PodRuntime kubernetesRuntime(
            KubernetesClient client, CircuitBreakerRegistry breakers, PodBoard board, DrainHook.Settings hook) {
        return new KubernetesRuntime(new ClusterApi(client, breakers.circuitBreaker("kubernetes")), board, hook);
    }
}
