package dev.sluice.activator;

import dev.sluice.activator.report.Identity;
import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.link.LinkConfiguration;
import dev.sluice.contract.link.Links;
import dev.sluice.contract.link.Neighbours;
import dev.sluice.contract.link.Role;
import dev.sluice.contract.link.TokenGuard;
import dev.sluice.contract.route.Route;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** The request path. Spring serves only its health and metrics; requests have Netty listeners of their own. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableConfigurationProperties(Settings.class)
@Import(LinkConfiguration.class)
public class ActivatorApplication {
    public static void main(String[] arguments) {
        // Even sampled leak detection costs every request. The tests run it at its strictest.
        System.getProperties().putIfAbsent("io.netty.leakDetection.level", "disabled");
        // A TLS 1.2 client could otherwise keep an event loop busy with handshakes on one connection.
        System.getProperties().putIfAbsent("jdk.tls.rejectClientInitiatedRenegotiation", "true");
        SpringApplication.run(ActivatorApplication.class, arguments);
    }

    @Bean
    TokenGuard guard(Links links) {
        return new TokenGuard(links, Role.ACTIVATOR);
    }

    @Bean
    FeedFollower<Route> routesFeed(Neighbours neighbours) {
        return new FeedFollower<>(neighbours.reach("autoscaler", Role.ACTIVATOR), Route.FEED, Route.class);
    }

    @Bean
    Activator activator(
            Settings settings,
            Environment environment,
            Links links,
            Neighbours neighbours,
            FeedFollower<Route> routesFeed,
            MeterRegistry meters) {
        return new Activator(
                settings,
                Identity.of(environment::getProperty, settings.address()),
                links.tokenOf(Role.ACTIVATOR),
                neighbours.reach("autoscaler", Role.ACTIVATOR),
                routesFeed,
                meters);
    }

    /** Readiness rests on this and not on the feed, so that an activator serves on while the control plane is down. */
    @Bean
    HealthIndicator listeners(Activator activator) {
        return activator::health;
    }
}
