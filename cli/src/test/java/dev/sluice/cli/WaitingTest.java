package dev.sluice.cli;

import static dev.sluice.cli.Stage.SHOP;
import static dev.sluice.cli.Stage.json;
import static dev.sluice.cli.Stage.reply;
import static dev.sluice.cli.Stage.shop;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A wait, when the way to Sluice is at fault. */
class WaitingTest {
    private static final Stage.Reply PENDING = json(shop("Unknown", "starting"));
    private static final Stage.Reply CUT_SHORT = exchange -> {
        exchange.sendResponseHeaders(200, 1000);
        exchange.getResponseBody().write('{');
        exchange.getResponseBody().flush();
    };

    @AutoClose
    private final Stage stage = new Stage();

    WaitingTest() throws IOException {}

    @Test
    void itOutlastsABrokenConnectionAndAProxysOwnErrors() {
        stage.answers(SHOP, PENDING, CUT_SHORT, reply(404, "default backend"), json(shop("True", "")));

        Stage.Run run = stage.run("rollout", "status", "shop");

        assertThat(run.exitCode()).isZero();
        assertThat(run.out()).contains("shop is ready", "answers again").containsOnlyOnce("Lost contact");
    }

    @Test
    void timeThatRunsOutWithNoContactIsNotCalledAFailure() {
        stage.answers(SHOP, PENDING, reply(502, ""));

        Stage.Run run = stage.run("rollout", "status", "shop", "--timeout", "0s");

        assertThat(run.exitCode()).isEqualTo(7);
        assertThat(run.out()).contains("Its state is unknown");
    }

    @Test
    void aRevokedTokenEndsIt() {
        stage.answers(SHOP, PENDING, reply(401, ""));

        Stage.Run run = stage.run("rollout", "status", "shop");

        assertThat(run.exitCode()).isOne();
        assertThat(run.err()).contains("does not accept the token from SLUICE_TOKEN");
    }

    @Test
    void aTimeoutWithoutAWaitIsRefusedBeforeAnythingIsSent() {
        assertThat(stage.run("apply", "-f", "-", "--timeout", "5m").exitCode()).isEqualTo(2);
        assertThat(stage.run("apply", "-f", "-", "--wait", "--timeout", "5").err())
                .contains("such as 90s");
        assertThat(stage.tokensSeen).isEmpty();
    }
}
