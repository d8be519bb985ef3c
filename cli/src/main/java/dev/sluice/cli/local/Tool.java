package dev.sluice.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** A program that runs to its end, and whose output matters only if it fails. */
final class Tool {
    private Tool() {}

    static void run(String purpose, List<String> command, InputStream input) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String trouble = "";
        try (OutputStream in = process.getOutputStream()) {
            input.transferTo(in);
        } catch (IOException e) {
            trouble = e.getMessage();
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new Failure("can't %s: %s%n%s"
                    .formatted(purpose, trouble, output.indent(2).stripTrailing()));
        }
    }
}
