package dev.sluice.rollout;

import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.leader.LeaderConfiguration;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.contract.leader.Schema;
import dev.sluice.contract.leader.ToLeader;
import dev.sluice.contract.link.LinkConfiguration;
import dev.sluice.contract.link.Links;
import dev.sluice.contract.link.Neighbours;
import dev.sluice.contract.link.Role;
import dev.sluice.contract.link.TokenGuard;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.rollout.catalog.Catalog;
import dev.sluice.rollout.catalog.DomainRegistrar;
import dev.sluice.rollout.catalog.Ledger;
import dev.sluice.rollout.catalog.Registrar;
import dev.sluice.rollout.catalog.Store;
import dev.sluice.rollout.settings.Policies;
import dev.sluice.rollout.settings.Settings;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The rollout service: which revision gets how much traffic? */
@SpringBootApplication(proxyBeanMethods = false)
@Import({LinkConfiguration.class, LeaderConfiguration.class})
@EnableConfigurationProperties(Settings.class)
public class RolloutApplication {
    public static void main(String[] args) {
        SpringApplication.run(RolloutApplication.class, args);
    }

    @Bean
    TokenGuard guard(Links links) {
        return new TokenGuard(links, Role.SERVICE);
    }

    @Bean
    ToLeader toLeader(Leadership leadership) {
        return new ToLeader(leadership, "/api/**", "/internal/**");
    }

    @Bean
    Policies policies(Settings settings) {
        return Policies.of(settings);
    }

    @Bean
    Catalog catalog(Catalog.Listener mirrors) {
        return new Catalog(mirrors);
    }

    @Bean
    Feed<ServicePlan> plans() {
        return new Feed<>();
    }

    @Bean
    FeedFollower<ServiceCapacity> capacity(Neighbours neighbours) {
        return new FeedFollower<>(
                neighbours.reach("autoscaler", Role.SERVICE), ServiceCapacity.FEED, ServiceCapacity.class);
    }

    @Bean
    Ledger ledger(
            DataSource dataSource, Catalog catalog, Policies policies, Feed<ServicePlan> plans, Leadership leadership) {
        var store = new Store(dataSource, new Schema(dataSource, "rollout", "db/rollout", leadership));
        return new Ledger(store, catalog, policies.reconciler(), plans);
    }

    @Bean
    Registrar registrar(
            Catalog catalog,
            Ledger ledger,
            Policies policies,
            FeedFollower<ServiceCapacity> capacity,
            Leadership leadership) {
        var registrar = new Registrar(catalog, ledger, policies.reconciler(), policies.planner(), capacity);
        registrar.start(leadership);
        return registrar;
    }

    @Bean
    DomainRegistrar domainRegistrar(Registrar registrar, Ledger ledger, Catalog catalog) {
        return new DomainRegistrar(registrar, ledger, catalog);
    }

    /** All that readiness asks: once loaded, reads and the feed go on without the database. A standby passes them on. */
    @Bean
    HealthIndicator loaded(Catalog catalog, Leadership leadership) {
        return () -> (catalog.isLoaded() || leadership.standsBy() ? Health.up() : Health.down()).build();
    }

    @Bean
    HealthIndicator database(Ledger ledger) {
        return () -> (ledger.isWritable() ? Health.up() : Health.down()).build();
    }

    @Bean
    MeterBinder gauges(Catalog catalog, Ledger ledger, Leadership leadership) {
        return registry -> {
            Gauge.builder("sluice.services", catalog::size)
                    .description("Services that exist")
                    .register(registry);
            Gauge.builder("sluice.database.up", () -> ledger.isWritable() || leadership.standsBy() ? 1 : 0)
                    .description("0 while the leader can't store changes")
                    .register(registry);
        };
    }
}
