package dev.sluice.e2e.harness;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** One run of the real {@code ./sluice up}, started as a terminal would start it. */
public final class Launcher implements AutoCloseable {
    public static final Path CHECKOUT = Path.of("").toAbsolutePath().getParent();
    public static final List<String> SECRET_FILES =
            List.of("token", "service-token", "activator-token", "postgres-password");

    /** A process group of its own, in which Ctrl-C works even if the build ignores it. */
    private static final List<String> AS_IN_A_TERMINAL =
            List.of("perl", "-MPOSIX", "-e", "$SIG{INT} = 'DEFAULT'; setsid; exec @ARGV", "--");

    private final Path directory;
    private final Path output;
    private final Process process;

    /** A line of the data directory's {@code processes.json}. */
    public record Child(String name, long pid, Map<String, Integer> ports) {
        public ProcessHandle process() {
            return ProcessHandle.of(pid).orElseThrow();
        }
    }

    /** Runs in {@code directory}, on free ports unless the arguments name others. */
    public Launcher(Path directory, List<String> arguments) throws IOException {
        this(CHECKOUT.resolve("sluice"), directory, arguments);
    }

    public Launcher(Path script, Path directory, List<String> arguments) throws IOException {
        this.directory = directory;
        this.output = Files.createTempFile(directory, "output", ".txt");
        List<String> command = new ArrayList<>(AS_IN_A_TERMINAL);
        command.addAll(List.of(script.toString(), "up", "--admin-port=0"));
        if (!arguments.contains("--port")) {
            command.add("--port=0");
        }
        command.addAll(arguments);
        var builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().put("SLUICE_BUILD", "never");
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment()
                .put(
                        "JDK_JAVA_OPTIONS",
                        "-Dio.netty.leakDetection.level=" + System.getProperty("io.netty.leakDetection.level"));
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    }

    /** Under {@code target}, so that the logs outlive a failure. */
    public static Path newDirectory(String name) throws IOException {
        return Files.createTempDirectory(Files.createDirectories(CHECKOUT.resolve("e2e/target/runs")), name + "-");
    }

    /** False also for a process that has ended and waits to be collected. */
    public static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    public Launcher awaitReady() {
        await("sluice up").until(() -> output().contains("Sluice is ready") || !process.isAlive());
        assertThat(output()).contains("Sluice is ready");
        return this;
    }

    public int awaitExit() {
        await("the launcher's exit").until(() -> !process.isAlive());
        return process.exitValue();
    }

    public String output() {
        return read(output);
    }

    public Path data() {
        return directory.resolve(".sluice");
    }

    public String secret(String file) {
        return read(data().resolve(file)).strip();
    }

    public String log(Child child) {
        return read(data().resolve("logs/" + child.name() + ".log"));
    }

    public List<Child> children() {
        return List.of(JsonMapper.shared().readValue(read(data().resolve("processes.json")), Child[].class));
    }

    public Child child(String name) {
        return children().stream()
                .filter(child -> child.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** The launcher, its children, PostgreSQL's workers and the apps. */
    public List<ProcessHandle> family() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
    }

    public void pressCtrlC() throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -s INT -- -" + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    @Override
    public void close() {
        process.destroy();
        awaitExit();
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
