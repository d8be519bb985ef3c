package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.Namespaces;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.contract.link.Neighbours;
import dev.sluice.contract.link.Role;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import dev.sluice.gateway.cluster.kubernetes.Looks;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Knative's API needs Sluice to run in the cluster, where the API server reaches its webhook. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty("sluice.knative.service")
@EnableConfigurationProperties(KnativeSettings.class)
class KnativeConfiguration {
    @Bean(initMethod = "start")
    KnativeApi knativeApi(
            ClusterApi api,
            Namespaces namespaces,
            Leadership leadership,
            Neighbours neighbours,
            Looks looks,
            KnativeSettings settings,
            MeterRegistry meters) {
        var knative = new KnativeApi(
                api, namespaces, leadership, new Rollout(neighbours.reach("rollout", Role.SERVICE)), looks, settings);
        Gauge.builder("sluice.gateway.knative.api", () -> knative.isOn() ? 1 : 0)
                .description("1 while Sluice serves Knative's API")
                .register(meters);
        return knative;
    }
}
