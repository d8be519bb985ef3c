package dev.sluice.rollout.settings;

import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What the operator sets.
 *
 * @param publicPort where clients reach the activators, for the URLs in a status
 * @param config cluster-wide defaults, by Knative's ConfigMap and key
 */
@ConfigurationProperties("sluice")
public record Settings(
        @DefaultValue("localhost") String domain,
        @DefaultValue("80") int publicPort,
        @DefaultValue Allow allow,
        @DefaultValue Map<String, Map<String, String>> config) {

    /** What a manifest may ask of a node. Each lets whoever can deploy take that node over. */
    public record Allow(boolean privileged, boolean hostPath, boolean hostNamespaces) {}
}
