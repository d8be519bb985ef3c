package dev.sluice.rollout.settings;

import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What the operator sets.
 *
 * @param publicScheme how clients reach the activators, for the URLs in a status
 * @param publicPort where they do; 0 for the scheme's own port
 * @param namespaces with {@code ownNamespace}, see {@link dev.sluice.contract.Namespaces}
 * @param config cluster-wide defaults, by Knative's ConfigMap and key
 */
@ConfigurationProperties("sluice")
public record Settings(
        @DefaultValue("localhost") String domain,
        @DefaultValue(Settings.CLUSTER_DOMAIN) String clusterDomain,
        @DefaultValue("http") String publicScheme,
        @DefaultValue("0") int publicPort,
        @DefaultValue List<String> namespaces,
        @DefaultValue("") String ownNamespace,
        @DefaultValue Allow allow,
        @DefaultValue Map<String, Map<String, String>> config) {
    static final String CLUSTER_DOMAIN = "cluster.local";

    /** With the defaults for all else. */
    public static Settings of(String domain, Map<String, Map<String, String>> config) {
        return new Settings(domain, CLUSTER_DOMAIN, "http", 0, List.of(), "", new Allow(false, false, false), config);
    }

    /** What a manifest may ask of a node. Each lets whoever can deploy take that node over. */
    public record Allow(boolean privileged, boolean hostPath, boolean hostNamespaces) {}
}
