package dev.sluice.activator;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The activator's settings. A port of 0 is any free one.
 *
 * @param threads event loops; 0 for one per processor
 * @param headTimeout for a client to send a request's head
 * @param bodyTimeout for an HTTP/1 client to send the next part of a body that is being read
 * @param keepAliveTimeout for an idle client. Longer than a load balancer's, so that it is the one to close
 * @param sampledTraces the share of the traces that Sluice starts which it marks as sampled
 * @param stopDelay between no longer being ready and no longer accepting
 * @param stopTimeout for requests and streams to end, after that
 */
@ConfigurationProperties("sluice.activator")
public record Settings(
        @DefaultValue("127.0.0.1") String address,
        @DefaultValue("8080") int port,
        @DefaultValue("0") int internalPort,
        @DefaultValue("0") int peerPort,
        @DefaultValue Tls tls,
        @DefaultValue("0") int threads,
        @DefaultValue("50000") int maxConnections,
        @DefaultValue("20000") int maxHeldRequests,
        @DefaultValue("128MB") DataSize maxHeldBytes,
        @DefaultValue("10s") Duration headTimeout,
        @DefaultValue("60s") Duration bodyTimeout,
        @DefaultValue("620s") Duration keepAliveTimeout,
        @DefaultValue("1") double sampledTraces,
        @DefaultValue("false") boolean accessLog,
        @DefaultValue("0s") Duration stopDelay,
        @DefaultValue("300s") Duration stopTimeout) {

    /**
     * A second public listener, which is there if it has a certificate.
     *
     * @param certificate the path of a PEM file with the chain, the server's own certificate first
     * @param key the path of a PEM file with its private key
     */
    public record Tls(
            @DefaultValue("8443") int port,
            @DefaultValue("") String certificate,
            @DefaultValue("") String key) {
        public Tls {
            if (certificate.isEmpty() != key.isEmpty()) {
                throw new IllegalArgumentException("Set both sluice.activator.tls.certificate and .key, or neither");
            }
        }
    }
}
