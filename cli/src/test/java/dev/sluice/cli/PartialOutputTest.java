package dev.sluice.cli;

import static dev.sluice.cli.Stage.SHOP;
import static dev.sluice.cli.Stage.json;
import static dev.sluice.cli.Stage.reply;
import static dev.sluice.cli.Stage.shop;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is incomplete or old doesn't pass for whole and current. */
class PartialOutputTest {
    @AutoClose
    private final Stage stage = new Stage();

    PartialOutputTest() throws IOException {
        stage.answers(SHOP, json(shop("True", "")));
    }

    @Test
    void aPodWhoseLogCannotBeReadHidesNoOther() {
        stage.answers(SHOP + "/pods", json("{\"items\": [{\"name\": \"lost\"}, {\"name\": \"well\"}]}"));
        stage.answers(SHOP + "/pods/lost/logs", reply(503, "{\"detail\": \"no route to its node\"}"));
        stage.answers(SHOP + "/pods/well/logs", reply(200, "serving\n"));

        Stage.Run run = stage.run("logs", "shop");

        assertThat(run.out()).isEqualTo("well  serving\n");
        assertThat(run.err()).contains("The log of lost", "no route to its node");
        assertThat(run.exitCode()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"describe shop", "explain shop", "explain shop -o json"})
    void figuresComeWithTheirCaveat(String command) {
        stage.answers(SHOP + "/scaling", json("{\"items\": [], \"caveat\": \"An activator is not reporting.\"}"));

        assertThat(stage.run(command.split(" ")).out()).contains("An activator is not reporting.");
    }

    @Test
    void anExportThatCouldNotBeWrittenIsNoSuccess() throws IOException {
        Writer full = Writer.nullWriter();
        full.close();
        var err = new StringWriter();

        int exitCode = Sluice.run(
                "get -o yaml".split(" "),
                stage.environment,
                InputStream.nullInputStream(),
                new PrintWriter(full),
                new PrintWriter(err),
                null);

        assertThat(exitCode).isOne();
        assertThat(err.toString()).contains("cut short");
    }
}
