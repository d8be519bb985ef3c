package dev.sluice.gateway.cluster.knative;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What the chart sets for the Knative API.
 *
 * @param service the Service in Sluice's own namespace that leads to the gateways' webhook
 * @param port the webhook's, on that Service and on the pod
 * @param user the gateway's own name at the API server, whose writes need no review
 * @param pod this replica's name
 */
@ConfigurationProperties("sluice.knative")
record KnativeSettings(
        String service, @DefaultValue("0.0.0.0") String bind, int port, String user, String pod) {}
