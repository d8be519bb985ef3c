package dev.sluice.contract.leader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.link.Neighbour;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.ErrorResponse;
import org.springframework.web.reactive.function.BodyInserters;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import org.springframework.web.reactive.function.server.HandlerStrategies;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** What keeps a deposed leader from doing harm, on real sockets and a real Postgres. */
class FencingTest {
    final List<String> ended = new CopyOnWriteArrayList<>();
    final List<DisposableServer> servers = new CopyOnWriteArrayList<>();

    @AfterEach
    void stop() {
        servers.forEach(DisposableServer::disposeNow);
    }

    @Test
    void postgresRefusesAnEarlierLeaderWhichThenEnds() throws IOException {
        try (var postgres = EmbeddedPostgres.start()) {
            var database = postgres.getPostgresDatabase();
            var jdbc = new JdbcTemplate(database);
            var old = new Schema(database, "notes", "db/notes", elected(1));
            var successor = new Schema(database, "notes", "db/notes", elected(2));
            old.claim();
            old.write(() -> jdbc.update("insert into notes.notes values ('in time')"));
            successor.claim();

            assertThatThrownBy(() -> old.write(() -> jdbc.update("insert into notes.notes values ('too late')")))
                    .isInstanceOf(ConcurrencyFailureException.class);
            assertThatThrownBy(old::claim).isInstanceOf(ConcurrencyFailureException.class);
            successor.write(() -> jdbc.update("insert into notes.notes values ('next')"));
            assertThat(jdbc.queryForList("select note from notes.notes", String.class))
                    .containsExactly("in time", "next");
            assertThat(ended).containsExactly("a newer leader has claimed the database");
        }
    }

    @Test
    void aStandbyPassesCommandsOnAndTheLeaderRefusesADeposedCaller() {
        var standby = new Leadership(ended::add);
        Neighbour any = neighbour(replica("standby", standby));
        assertThatThrownBy(() -> command(any)).isInstanceOf(WebClientResponseException.ServiceUnavailable.class);

        standby.follow(replica("leader", elected(1)));
        assertThat(command(any.calledBy(elected(7)))).isEqualTo("leader got {\"pods\":3} for a b");
        assertThat(command(any.calledBy(elected(8)))).startsWith("leader");
        assertThatThrownBy(() -> command(any.calledBy(elected(7))))
                .isInstanceOf(WebClientResponseException.Conflict.class);
    }

    @Test
    void aFollowerMovesOnToTheNextLeaderAndNeverBack() {
        var standby = new Leadership(ended::add);
        URI old = replica("old", elected(1));
        standby.follow(old);
        List<String> heard = new CopyOnWriteArrayList<>();
        try (var follower =
                new FeedFollower<>(neighbour(replica("standby", standby)), "/internal/feed", String.class)) {
            follower.follow(
                    Runnable::run, update -> heard.addAll(update.changed().values()));
            await().until(() -> heard.contains("old"));
            standby.follow(replica("new", elected(2)));
            await().until(() -> heard.contains("new"));
            standby.follow(old);

            await().until(() -> follower.health().getDetails().toString().contains("deposed"));
            assertThat(heard).containsExactly("old", "new");
        }
    }

    Leadership elected(long epoch) {
        var leadership = new Leadership(ended::add);
        leadership.elect(epoch);
        return leadership;
    }

    URI replica(String name, Leadership leadership) {
        var feed = new Feed<String>();
        feed.put("publisher", name);
        feed.open(leadership.epoch());
        var routes = RouterFunctions.route()
                .GET(
                        "/internal/feed",
                        request -> ServerResponse.ok().body(BodyInserters.fromServerSentEvents(feed.events())))
                .POST(
                        "/internal/command",
                        request -> request.bodyToMono(String.class)
                                .flatMap(body -> ServerResponse.ok()
                                        .bodyValue(name + " got " + body + " for "
                                                + request.queryParam("for").orElseThrow())))
                .build();
        var handler = RouterFunctions.toHttpHandler(
                routes,
                HandlerStrategies.builder()
                        .webFilter((exchange, chain) -> {
                            // As its election would.
                            leadership.looked();
                            return chain.filter(exchange);
                        })
                        .webFilter(new ToLeader(leadership, "/internal/**"))
                        .exceptionHandler((exchange, error) -> {
                            exchange.getResponse().setStatusCode(((ErrorResponse) error).getStatusCode());
                            return exchange.getResponse().setComplete();
                        })
                        .build());
        servers.add(HttpServer.create()
                .host("127.0.0.1")
                .handle(new ReactorHttpHandlerAdapter(handler))
                .bindNow());
        return URI.create("http://127.0.0.1:" + servers.get(servers.size() - 1).port());
    }

    static Neighbour neighbour(URI url) {
        return new Neighbour(url, "token", CircuitBreaker.ofDefaults("replicas"));
    }

    static String command(Neighbour neighbour) {
        return neighbour
                .post("/internal/command?for=a b", Map.of("pods", 3), String.class)
                .block();
    }
}
