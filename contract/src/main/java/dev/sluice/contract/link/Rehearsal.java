package dev.sluice.contract.link;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.feed.FeedFollower;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.net.URI;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;

/**
 * A step of the build: does what every service does at its start, and exits. The JVM archives the classes that this
 * loads, and {@code sluice up} starts all four services from that one archive.
 */
@RestController
@EnableAutoConfiguration
@Import(LinkConfiguration.class)
public class Rehearsal {
    public static void main(String[] args) {
        String token = UUID.randomUUID().toString();
        try (var context = SpringApplication.run(
                Rehearsal.class,
                "--spring.config.import=classpath:sluice-defaults.yaml",
                "--spring.application.name=rehearsal",
                "--spring.reactor.netty.shutdown-quiet-period=0s",
                "--logging.level.root=error",
                "--server.port=0",
                "--sluice.token.service=" + token)) {
            URI url = URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
            var self = new Neighbour(url, token, CircuitBreaker.ofDefaults("self"));
            self.post("/command", new ServiceId("a", "b"), ServiceId.class).block();
            try (var follower = new FeedFollower<>(self, "/feed", ServiceId.class)) {
                var snapshot = new CompletableFuture<>();
                follower.follow(Runnable::run, snapshot::complete);
                snapshot.orTimeout(1, TimeUnit.MINUTES).join();
            }
        }
    }

    @Bean
    TokenGuard guard(Links links) {
        return new TokenGuard(links, Role.SERVICE);
    }

    @PostMapping("/command")
    ServiceId command(@RequestBody ServiceId echo) {
        return echo;
    }

    @GetMapping("/feed")
    Flux<ServerSentEvent<String>> feed() {
        var feed = new Feed<ServiceId>();
        feed.put("a/b", new ServiceId("a", "b"));
        feed.open();
        return feed.events();
    }
}
