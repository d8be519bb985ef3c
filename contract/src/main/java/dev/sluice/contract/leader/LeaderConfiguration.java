package dev.sluice.contract.leader;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.net.URI;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.web.util.UriComponentsBuilder;

/**
 * What each controller imports, beside a {@link ToLeader} of its own. With {@code sluice.election.lease} it elects a
 * leader; without, it is the only replica.
 */
@Configuration(proxyBeanMethods = false)
public class LeaderConfiguration implements DisposableBean {
    private static final Logger log = LoggerFactory.getLogger(LeaderConfiguration.class);
    private static final String SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";

    private final Environment settings;
    private final @Nullable String lease;
    private final Leadership leadership;
    private @Nullable Election election;

    LeaderConfiguration(Environment settings) {
        this.settings = settings;
        this.lease = settings.getProperty("sluice.election.lease");
        this.leadership = lease == null ? Leadership.uncontested() : new Leadership(LeaderConfiguration::end);
    }

    @Bean
    Leadership leadership() {
        return leadership;
    }

    @Bean
    MeterBinder leaderGauge() {
        return registry -> Gauge.builder("sluice.leader", () -> leadership.leads() ? 1 : 0)
                .description("1 on the replica that leads")
                .register(registry);
    }

    /** Only once it listens: a leader that refuses connections is taken for ended. */
    @EventListener(ApplicationStartedEvent.class)
    void compete() {
        if (lease == null) {
            return;
        }
        URI apiServer = settings.getProperty("sluice.election.api-server", URI.class);
        var api = new LeaseApi(
                apiServer != null ? apiServer : url("https", "KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT"),
                Path.of(settings.getProperty("sluice.election.service-account", SERVICE_ACCOUNT)),
                settings.getRequiredProperty("POD_NAMESPACE"),
                lease);
        String port = settings.containsProperty("sluice.internal-port") ? "sluice.internal-port" : "local.server.port";
        var self = new Lease.Holder(
                settings.getRequiredProperty("POD_NAME") + "_" + UUID.randomUUID(), url("http", "POD_IP", port));
        election = new Election(api, self, leadership);
        election.start();
    }

    /** After every bean that uses the leadership, and so after their last writes. */
    @Override
    public void destroy() {
        if (election != null) {
            election.close();
        }
    }

    private URI url(String scheme, String hostSetting, String portSetting) {
        String host = settings.getRequiredProperty(hostSetting);
        return UriComponentsBuilder.newInstance()
                .scheme(scheme)
                .host(host.contains(":") ? "[" + host + "]" : host)
                .port(settings.getRequiredProperty(portSetting))
                .build(true)
                .toUri();
    }

    /** On a thread of its own, since the shutdown waits for the threads that can find a leader deposed. */
    @SuppressWarnings("SystemExitOutsideMain")
    private static void end(String why) {
        log.warn("This replica no longer leads, and ends: {}", why);
        new Thread(() -> System.exit(1), "deposed").start();
    }
}
