package dev.sluice.autoscaler;

import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.leader.LeaderConfiguration;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.contract.leader.Schema;
import dev.sluice.contract.leader.ToLeader;
import dev.sluice.contract.link.LinkConfiguration;
import dev.sluice.contract.link.Links;
import dev.sluice.contract.link.Neighbour;
import dev.sluice.contract.link.Neighbours;
import dev.sluice.contract.link.Role;
import dev.sluice.contract.link.TokenGuard;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.pod.Hpa;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.route.Route;
import java.time.Clock;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** Which pods should exist, and which take traffic? */
@SpringBootApplication(proxyBeanMethods = false)
@Import({LinkConfiguration.class, LeaderConfiguration.class})
public class AutoscalerApplication {
    public static void main(String[] args) {
        SpringApplication.run(AutoscalerApplication.class, args);
    }

    @Bean
    TokenGuard tokenGuard(Links links) {
        return new TokenGuard(links, Role.SERVICE).except("/activators/**", Role.ACTIVATOR);
    }

    @Bean
    ToLeader toLeader(Leadership leadership) {
        return new ToLeader(leadership, "/api/**", "/internal/**", "/activators/**");
    }

    @Bean
    Schema schema(DataSource dataSource, Leadership leadership) {
        return new Schema(dataSource, "autoscaler", "db/migration", leadership);
    }

    @Bean
    Clock clock() {
        return Clock.systemUTC();
    }

    @Bean
    FeedFollower<ServicePlan> plans(Neighbours neighbours) {
        return new FeedFollower<>(neighbours.reach("rollout", Role.SERVICE), ServicePlan.FEED, ServicePlan.class);
    }

    @Bean
    Neighbour gateway(Neighbours neighbours, Leadership leadership) {
        return neighbours.reach("gateway", Role.SERVICE).calledBy(leadership);
    }

    @Bean
    FeedFollower<Pod> pods(Neighbour gateway) {
        return new FeedFollower<>(gateway, Pod.FEED, Pod.class);
    }

    @Bean
    FeedFollower<Hpa.Count> hpaCounts(Neighbour gateway) {
        return new FeedFollower<>(gateway, Hpa.Count.FEED, Hpa.Count.class);
    }

    @Bean
    Feed<Route> routes() {
        return new Feed<>();
    }

    @Bean
    Feed<ServiceCapacity> capacity() {
        return new Feed<>();
    }
}
