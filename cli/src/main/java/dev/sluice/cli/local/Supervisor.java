package dev.sluice.cli.local;

import dev.sluice.cli.Failure;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Starts the children, starts again those that die, and stops them in order. */
final class Supervisor {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    private static final Duration LAST_DATABASE_PAUSE = Duration.ofSeconds(4);
    private static final Duration STEADY = Duration.ofSeconds(20);

    /** What the user's shell holds for their own Spring apps must not configure Sluice's. */
    private static final Pattern FOREIGN_SETTING =
            Pattern.compile("(SPRING|SERVER|MANAGEMENT|LOGGING|SLUICE)_.*|DEBUG");

    /** A terminal signals its whole process group. Each child has a session of its own, and hears only from us. */
    private static final List<String> OWN_SESSION =
            System.getProperty("os.name").equals("Linux")
                    ? List.of("setsid")
                    : List.of("perl", "-MPOSIX", "-e", "setsid; exec @ARGV", "--");

    /** A child runs only once the table lists it. If the launcher is killed before that, it reads nothing and ends. */
    private static final List<String> WHEN_LISTED = List.of("sh", "-c", "read -r _ && exec \"$@\"", "sh");

    private final ProcessTable table;
    private final Path logs;
    private final Consumer<String> user;
    private final List<Child> children = new ArrayList<>();
    private volatile boolean stopping;

    Supervisor(ProcessTable table, Path logs, Consumer<String> user) {
        this.table = table;
        this.logs = logs;
        this.user = user;
    }

    synchronized void start(Program program) throws IOException {
        if (stopping) {
            throw new Failure("stopped before " + program + " had started.");
        }
        children.add(new Child(program));
    }

    /**
     * While Sluice starts, a death is a fault in its settings, which no restart would mend. Only PostgreSQL gets a few
     * tries, because the workers of one that was killed may still be ending.
     */
    synchronized void requireAllAlive() throws IOException {
        for (Child child : children) {
            if (child.program.tier() == Tier.DATABASE && child.pause.compareTo(LAST_DATABASE_PAUSE) <= 0) {
                child.restartIfDead();
            } else if (!child.process.isAlive()) {
                throw new Failure("%s exited with code %d while starting. The end of %s:%n%s"
                        .formatted(child.program, child.process.exitValue(), child.log.file(), child.log.tail()));
            }
        }
    }

    synchronized void tend() {
        if (stopping) {
            return;
        }
        for (Child child : children) {
            try {
                child.restartIfDead();
                child.log.rotateIfLarge();
            } catch (IOException e) {
                user.accept("Can't look after " + child.program + ": " + e);
            }
        }
    }

    boolean isStopping() {
        return stopping;
    }

    synchronized void stop() throws IOException, InterruptedException {
        if (!stopping) {
            stopping = true;
            user.accept("Stopping. Requests in flight may finish first.");
            table.stopAll();
            user.accept("Stopped.");
        }
    }

    private final class Child {
        private final Program program;
        private final Log log;
        private Process process;
        private Instant startedAt = Instant.now();
        private Duration pause = FIRST_PAUSE;
        private @Nullable Instant restartAt;

        Child(Program program) throws IOException {
            this.program = program;
            this.log = new Log(logs.resolve(program.name() + ".log"));
            this.process = spawn();
        }

        void restartIfDead() throws IOException {
            Instant now = Instant.now();
            if (process.isAlive()) {
                return;
            }
            if (restartAt == null) {
                if (now.isAfter(startedAt.plus(STEADY))) {
                    pause = FIRST_PAUSE;
                }
                user.accept("%s (pid %d) exited with code %d, and is started again. Its log is %s"
                        .formatted(program, process.pid(), process.exitValue(), log.file()));
                putOffRestart(now);
            } else if (now.isAfter(restartAt)) {
                putOffRestart(now); // in case this fails
                process = spawn();
                startedAt = now;
                restartAt = null;
            }
        }

        private void putOffRestart(Instant now) {
            restartAt = now.plus(pause);
            pause = Duration.ofMillis(Math.min(pause.toMillis() * 2, LONGEST_PAUSE.toMillis()));
        }

        private Process spawn() throws IOException {
            List<String> command = new ArrayList<>(OWN_SESSION);
            command.addAll(WHEN_LISTED);
            command.addAll(program.command());
            var builder = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.appendTo(log.file().toFile()));
            builder.environment().keySet().removeIf(FOREIGN_SETTING.asMatchPredicate());
            builder.environment().putAll(program.environment());
            Process started = builder.start();
            try (OutputStream gate = started.getOutputStream()) {
                table.add(program, started.toHandle());
                gate.write('\n');
            }
            return started;
        }
    }
}
