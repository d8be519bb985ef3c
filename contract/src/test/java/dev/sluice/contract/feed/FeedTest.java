package dev.sluice.contract.feed;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.link.LinkConfiguration;
import dev.sluice.contract.link.Links;
import dev.sluice.contract.link.Neighbour;
import dev.sluice.contract.link.Role;
import dev.sluice.contract.link.TokenGuard;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Subscription;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;

class FeedTest {
    static final String TOKEN = "service-token-for-tests";
    static final String OTHER_TOKEN = "activator-token-for-tests";
    static final ServiceId SHOP = new ServiceId("default", "shop");
    static final ServiceId CART = new ServiceId("default", "cart");

    static volatile Feed<ServiceId> feed;
    static ConfigurableApplicationContext publisher;
    static URI url;

    final BlockingQueue<FeedUpdate<ServiceId>> updates = new LinkedBlockingQueue<>();
    FeedFollower<ServiceId> follower;

    @RestController
    @EnableAutoConfiguration
    @Import(LinkConfiguration.class)
    static class Publisher {
        @Bean
        TokenGuard guard(Links links) {
            return new TokenGuard(links, Role.SERVICE).except("/activators/**", Role.ACTIVATOR);
        }

        @GetMapping("/feed")
        Flux<ServerSentEvent<String>> events() {
            return feed.events();
        }
    }

    @BeforeAll
    static void startPublisher() {
        publisher = SpringApplication.run(
                Publisher.class,
                "--spring.config.import=classpath:sluice-defaults.yaml",
                "--spring.application.name=test",
                "--server.port=0",
                "--sluice.token.service=" + TOKEN,
                "--sluice.token.activator=" + OTHER_TOKEN);
        url = URI.create("http://127.0.0.1:" + publisher.getEnvironment().getProperty("local.server.port"));
    }

    @AfterAll
    static void stopPublisher() {
        publisher.close();
    }

    @BeforeEach
    void makeFeed() {
        feed = new Feed<>();
        var neighbour = new Neighbour(url, TOKEN, CircuitBreaker.ofDefaults("publisher"));
        follower = new FeedFollower<>(neighbour, "/feed", ServiceId.class);
    }

    @AfterEach
    void stopFollowing() {
        follower.close();
    }

    @Test
    void aFollowerGetsASnapshotWithTombstonesAndThenChanges() throws Exception {
        feed.put("shop", SHOP);
        feed.delete("gone");
        feed.open();
        follower.follow(Runnable::run, updates::add);

        var snapshot = updates.poll(10, SECONDS);
        assertThat(snapshot.snapshot()).isTrue();
        assertThat(snapshot.changed()).isEqualTo(Map.of("shop", SHOP));
        assertThat(snapshot.deleted()).containsExactly("gone");
        await().until(follower::isInStep);

        var added = feed.put("cart", CART);
        var change = updateThatReaches(added);
        assertThat(change.snapshot()).isFalse();
        assertThat(change.changed()).isEqualTo(Map.of("cart", CART));
        assertThat(updateThatReaches(feed.delete("cart")).deleted()).containsExactly("cart");
    }

    @Test
    void aFeedThatIsStillLoadingSaysNothing() throws Exception {
        feed.put("shop", SHOP);
        follower.follow(Runnable::run, updates::add);
        assertThat(updates.poll(Feed.HEARTBEAT.toSeconds() + 1, SECONDS)).isNull();
        assertThat(follower.health().getStatus().getCode()).isEqualTo("DOWN");

        feed.put("cart", CART);
        feed.open();
        assertThat(updates.poll(10, SECONDS).changed()).containsOnlyKeys("shop", "cart");
    }

    @Test
    void aFollowerThatFailsStartsOverFromASnapshot() throws Exception {
        feed.put("shop", SHOP);
        feed.open();
        var failed = new AtomicBoolean();
        follower.follow(Runnable::run, update -> {
            if (!failed.getAndSet(true)) {
                throw new IllegalStateException("the first one fails");
            }
            updates.add(update);
        });

        var second = updates.poll(10, SECONDS);
        assertThat(second.snapshot()).isTrue();
        assertThat(second.changed()).containsOnlyKeys("shop");
    }

    @Test
    void anUnchangedValueKeepsItsPosition() {
        var first = feed.put("shop", SHOP);
        feed.put("cart", CART);
        assertThat(feed.put("shop", SHOP)).isEqualTo(first);
        assertThat(new Feed<ServiceId>().put("shop", SHOP).hasReached(first)).isFalse();
    }

    @Test
    void aSlowFollowerSkipsToTheLatestValue() {
        feed.open();
        var events = new LinkedBlockingQueue<ServerSentEvent<String>>();
        var slow = new BaseSubscriber<ServerSentEvent<String>>() {
            @Override
            protected void hookOnSubscribe(Subscription subscription) {}

            @Override
            protected void hookOnNext(ServerSentEvent<String> event) {
                events.add(event);
            }
        };
        feed.events().subscribe(slow);
        for (int i = 1; i <= 10_000; i++) {
            feed.put("shop", new ServiceId("default", "shop-" + i));
        }
        slow.requestUnbounded();
        slow.dispose();

        assertThat(events).hasSizeLessThan(10).anyMatch(event -> event.data().contains("shop-10000"));
    }

    @Test
    void onlyTheRightTokenOpensAPathAndHealthNeedsNone() throws Exception {
        var refused = get("/feed", OTHER_TOKEN);
        assertThat(refused.statusCode()).isEqualTo(401);
        assertThat(refused.headers().firstValue("Content-Type")).hasValue("application/problem+json");
        assertThat(refused.body()).contains("Authorization: Bearer");
        assertThat(get("/activators/none", TOKEN).statusCode()).isEqualTo(401);
        assertThat(get("/activators/none", OTHER_TOKEN).statusCode()).isEqualTo(404);
        assertThat(get("/actuator/prometheus", "wrong").statusCode()).isEqualTo(401);
        assertThat(get("/actuator/prometheus", TOKEN).body()).contains("jvm_memory_used_bytes");
        assertThat(get("/actuator/health", "wrong").statusCode()).isEqualTo(200);
    }

    private FeedUpdate<ServiceId> updateThatReaches(FeedPosition position) throws InterruptedException {
        while (true) {
            var update = updates.poll(10, SECONDS);
            if (update.position().hasReached(position)) {
                return update;
            }
        }
    }

    private static HttpResponse<String> get(String path, String token) throws Exception {
        var request = HttpRequest.newBuilder(url.resolve(path)).header("Authorization", "Bearer " + token);
        return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
