package dev.sluice.activator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.activator.rig.App;
import dev.sluice.activator.rig.Revision;
import dev.sluice.activator.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Needs {@code curl} and {@code h2load} on the path. */
@Tag("clients")
class ClientsTest extends Rig {
    App app;
    String url;

    @BeforeEach
    void deploy() {
        url = "http://127.0.0.1:" + activator().port();
        app = app();
        app.release();
        route(Revision.named("shop-1").on(app.pod()).alone());
    }

    @Test
    void curlIsAskedForItsUpload(@TempDir Path directory) throws Exception {
        Path file = Files.write(directory.resolve("upload"), new byte[2_000_000]);

        assertThat(curl("-H", "Expect: 100-continue", "-T", file.toString(), url + "/count"))
                .startsWith("HTTP/1.1 100 Continue")
                .contains("HTTP/1.1 200")
                .endsWith("\n2000000");
    }

    @Test
    void curlSpeaksH2cByPriorKnowledgeAndItsUpgradeIsPassedOver() throws Exception {
        assertThat(curl("--http2-prior-knowledge", "-d", "order", url + "/echo"))
                .startsWith("HTTP/2 200")
                .endsWith("order");
        assertThat(curl("--http2", url)).startsWith("HTTP/1.1 200").endsWith(app.name());
    }

    @Test
    void h2loadHasEveryStreamServedOnce() throws Exception {
        assertThat(run("h2load", "-n200", "-c4", "-m10", "-H", ":authority: shop", url + "/"))
                .contains("200 succeeded, 0 failed", "200 2xx");
        assertThat(app.heads).hasSize(200);
    }

    private String curl(String... arguments) throws Exception {
        var common = Stream.of("curl", "-q", "-isS", "--noproxy", "*", "-H", "Host: shop");
        return run(Stream.concat(common, Stream.of(arguments)).toArray(String[]::new));
    }

    private String run(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        closeLater(process::destroyForcibly);
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
