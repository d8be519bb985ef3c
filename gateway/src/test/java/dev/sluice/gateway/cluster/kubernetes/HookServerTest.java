package dev.sluice.gateway.cluster.kubernetes;

import static dev.sluice.gateway.Gateway.patiently;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.gateway.Gateway;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class HookServerTest {
    final Map<String, CompletableFuture<Void>> draining = new ConcurrentHashMap<>();
    int port;
    HookServer server;

    @BeforeEach
    void listen() throws Exception {
        port = Gateway.freePort();
        server = new HookServer(
                new KubernetesSettings.Hook("127.0.0.1", "", port, "127.0.0.1"),
                (namespace, pod) -> Mono.fromFuture(draining.computeIfAbsent(pod, name -> new CompletableFuture<>())));
    }

    @Test
    void aGatewayThatStopsAcceptsOnAndLeavesOnlyAfterItsLastAnswer() throws Exception {
        var first = heldCall("first");

        var left = server.leave().toFuture();
        var second = heldCall("second");
        draining.get("first").complete(null);

        assertThat(first.get(1, MINUTES).statusCode()).isEqualTo(200);
        assertThat(left).isNotDone();
        assertThat(second).isNotDone();
        draining.get("second").complete(null);
        assertThat(second.get(1, MINUTES).statusCode()).isEqualTo(200);
        left.get(1, MINUTES);
        assertThatThrownBy(() -> call("third").join()).hasCauseInstanceOf(ConnectException.class);
    }

    CompletableFuture<HttpResponse<Void>> heldCall(String pod) {
        var answer = call(pod);
        patiently().until(() -> draining.containsKey(pod));
        return answer;
    }

    CompletableFuture<HttpResponse<Void>> call(String pod) {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NORMAL)
                .build()
                .sendAsync(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + DrainHook.path("shop", pod)))
                                .build(),
                        HttpResponse.BodyHandlers.discarding());
    }
}
