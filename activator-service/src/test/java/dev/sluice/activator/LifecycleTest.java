package dev.sluice.activator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.activator.rig.Reply;
import dev.sluice.activator.rig.Revision;
import dev.sluice.activator.rig.Rig;
import dev.sluice.activator.rig.Wire;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.pod.Placement;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import reactor.netty.http.HttpProtocol;

class LifecycleTest extends Rig {
    @Test
    void routesAreFollowedOnlyAfterAnAcceptedReportAndServedOnlyOnceKnown() {
        autoscaler.acceptsReports = false;
        var node = startActivator();
        await().until(() -> autoscaler.reports.size() >= 2);
        assertThat(autoscaler.followers).hasValue(0);

        autoscaler.acceptsReports = true;
        await().until(() -> autoscaler.followers.get() > 0);
        assertThat(node.isReady()).isFalse();
        assertThat(node.lastReport().applied()).isNull();

        autoscaler.feed.open();
        await().until(node::isReady);
        assertThat(autoscaler.reports)
                .extracting(ActivatorReport::sequence)
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void aStoppingActivatorFinishesWhatItHoldsAndMovesItsClients() {
        var node = activator("stop-timeout=60s");
        route(Revision.named("shop-1").alone());
        var idle = node.connect().send("GET / HTTP/1.1|Host: other||");
        idle.readReply();
        var held = node.connect().send("GET / HTTP/1.1|Host: shop||");
        var heldStream = node.send(HttpProtocol.H2C, "GET", "shop", "/", "");
        await().until(() -> node.held() == 2);

        var stopped = node.stop();
        await().until(() -> node.lastReport().phase() == ActivatorReport.Phase.LEAVING);
        assertThat(node.isReady()).isFalse();
        assertThat(idle.readToClose()).isEmpty();
        assertThatThrownBy(node::connect).hasCauseInstanceOf(ConnectException.class);
        route(Revision.named("shop-1").on(app().pod()).alone());

        Reply reply = held.readReply();
        held.close();
        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.headers().get("connection")).isEqualTo("close");
        assertThat(heldStream.join().status()).isEqualTo(200);
        stopped.join();
        assertThat(node.lastReport().phase()).isEqualTo(ActivatorReport.Phase.GONE);
        assertThat(node.load("shop-1").inFlight()).isEmpty();
    }

    @Test
    void duringTheStopDelayNewClientsAreStillServed() {
        var node = activator("stop-delay=2s");
        route(Revision.named("shop-1").on(app().pod()).alone());

        node.stop();
        await().until(() -> !node.isReady());

        assertThat(node.connect()
                        .send("GET / HTTP/1.1|Host: shop||")
                        .readReply()
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aTakenPortFailsTheStart() {
        int taken = app().pod().address().port();

        assertThatThrownBy(() -> startActivator("port=" + taken))
                .hasMessageContaining("Can't listen on 127.0.0.1:" + taken);
    }

    @Test
    void theServiceInAPodStaysReadyAndServesWithTheControlPlaneDown() throws Exception {
        var app = app();
        autoscaler.feed.open();
        autoscaler.feed.put("test/shop", Revision.named("shop-1").on(app.pod()).alone());
        try (var spring = SpringApplication.run(
                ActivatorApplication.class,
                "--server.port=0",
                "--sluice.activator.port=0",
                "--sluice.url.autoscaler=" + autoscaler.url(),
                "--sluice.token.activator=" + TOKEN,
                "--POD_NAMESPACE=sluice-system",
                "--POD_NAME=activator-x",
                "--POD_IP=127.0.0.9")) {
            String actuator =
                    "http://127.0.0.1:" + spring.getEnvironment().getProperty("local.server.port") + "/actuator";
            await().until(() -> get(actuator + "/health").statusCode() == 200);
            ActivatorReport report = autoscaler.reports.get(0);
            assertThat(report.placement().kind()).isEqualTo(Placement.Kind.POD);
            assertThat(report.placement().name()).isEqualTo("sluice-system/activator-x");
            assertThat(report.peerAddress().ip()).isEqualTo("127.0.0.9");

            autoscaler.close();
            await().until(() -> get(actuator + "/health").statusCode() == 503);

            assertThat(get(actuator + "/health/readiness").statusCode()).isEqualTo(200);
            try (var client = Wire.to(
                    (int) spring.getBean(Activator.class).health().getDetails().get("port"))) {
                assertThat(client.send("GET / HTTP/1.1|Host: shop||")
                                .readReply()
                                .body())
                        .isEqualTo(app.name());
            }
            assertThat(get(actuator + "/prometheus").body())
                    .contains("sluice_activator_requests_seconds_count{application=\"activator\",status=\"2xx\"} 1");
        }
    }

    private static HttpResponse<String> get(String url) throws Exception {
        var request = HttpRequest.newBuilder(URI.create(url)).header("Authorization", "Bearer " + TOKEN);
        return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
