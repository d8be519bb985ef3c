package dev.sluice.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A program that has run to its end, in the checkout. */
public record Command(List<String> words, int status, String output, String errors) {
    public static Command run(String... words) {
        return run(List.of(words));
    }

    public static Command run(List<String> first, String... more) {
        return fed("", Stream.concat(first.stream(), Stream.of(more)).toArray(String[]::new));
    }

    public static Command fed(String input, String... words) {
        try {
            Path files = Launcher.newDirectory("command");
            Path in = Files.writeString(files.resolve("in"), input);
            Path out = files.resolve("out");
            Path err = files.resolve("err");
            Process process = new ProcessBuilder(words)
                    .directory(Launcher.CHECKOUT.toFile())
                    .redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            int status = process.onExit().join().exitValue();
            return new Command(List.of(words), status, Files.readString(out), Files.readString(err));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What it printed, provided that it succeeded. */
    public String ok() {
        assertThat(status).as("status of %s%n%s%s", words, output, errors).isZero();
        return output.strip();
    }

    /** What it complained of, provided that it failed. */
    public String refusal() {
        assertThat(status).as("status of %s%n%s", words, output).isNotZero();
        return errors;
    }
}
