package dev.sluice.e2e.commands;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One run of a command, with its output in files, as in a pipeline. */
final class Command implements AutoCloseable {
    private final Process process;
    private final Path out;
    private final Path err;

    Command(Path directory, List<String> command, String input) throws IOException {
        out = Files.createTempFile(directory, "out", ".txt");
        err = Files.createTempFile(directory, "err", ".txt");
        var builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("SLUICE_"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("TERM", "xterm");
        process = builder.start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(StandardCharsets.UTF_8));
        }
    }

    Command exits(int code) throws IOException {
        await("the command's end").until(() -> !process.isAlive());
        assertThat(process.exitValue()).as(out() + err()).isEqualTo(code);
        assertThat(out() + err()).doesNotContain("\033", "\tat ");
        return this;
    }

    Command says(String text) throws IOException {
        await(text).until(() -> (out() + err()).contains(text) || !process.isAlive());
        assertThat(out() + err()).contains(text);
        return this;
    }

    String out() throws IOException {
        return Files.readString(out);
    }

    String err() throws IOException {
        return Files.readString(err);
    }

    JsonNode json() throws IOException {
        return JsonMapper.shared().readTree(out());
    }

    @Override
    public void close() {
        process.destroy();
    }
}
