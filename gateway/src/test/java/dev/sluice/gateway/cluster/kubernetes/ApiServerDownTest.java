package dev.sluice.gateway.cluster.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.contract.pod.Placement;
import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.cluster.App;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.web.reactive.function.client.WebClientResponseException.ServiceUnavailable;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

class ApiServerDownTest {
    @Test
    void theGatewayKeepsTryingAndMeanwhileClaimsNothing() {
        var podLists = new AtomicInteger();
        DisposableServer failing = HttpServer.create()
                .host("127.0.0.1")
                .handle((request, response) -> {
                    podLists.addAndGet(request.uri().startsWith("/api/v1/pods") ? 1 : 0);
                    return response.status(503);
                })
                .bindNow();
        try (Gateway gateway = Gateway.launch(
                "sluice.runtime=kubernetes",
                "spring.cloud.kubernetes.client.master-url=http://127.0.0.1:" + failing.port())) {
            Gateway.patiently().until(() -> podLists.get() > 4);

            assertThat(gateway.isInStep())
                    .as("an empty snapshot would say that there are no pods")
                    .isFalse();
            assertThat(gateway.get("/actuator/health").statusCode()).isEqualTo(503);
            assertThat(gateway.get("/actuator/health/liveness").statusCode()).isEqualTo(200);
            assertThatThrownBy(() -> gateway.order(new App("default", "example.com/shop", List.of()).order()))
                    .isInstanceOf(ServiceUnavailable.class);
            assertThatThrownBy(() -> gateway.hasEnded(new Placement(Placement.Kind.POD, "a/b", Instant.now())))
                    .isInstanceOf(ServiceUnavailable.class);
        } finally {
            failing.disposeNow();
        }
    }
}
