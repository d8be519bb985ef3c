package dev.sluice.cli.local;

import dev.sluice.cli.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The children's pids and ports, on disk, so that whoever comes next can stop what a killed launcher left. */
final class ProcessTable {
    private static final Duration AFTER_KILL = Duration.ofSeconds(10);

    private final Path file;
    private final Consumer<String> user;
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    record Entry(String name, Tier tier, long pid, Instant startedAt, Map<String, Integer> ports) {
        // Linux derives start times from its boot time, which it gives in whole seconds and moves with the clock.
        private static final Duration DRIFT = Duration.ofSeconds(2);

        /** By hand, since every command reads this, and binding a record loads many classes. */
        static Entry of(JsonNode json) {
            Map<String, Integer> ports = new LinkedHashMap<>();
            json.required("ports").forEachEntry((purpose, port) -> ports.put(purpose, port.asInt()));
            return new Entry(
                    json.required("name").asString(),
                    Tier.valueOf(json.required("tier").asString()),
                    json.required("pid").asLong(),
                    Instant.parse(json.required("startedAt").asString()),
                    ports);
        }

        /** Nothing if the pid now belongs to another process, or to one that has ended and awaits its parent. */
        Optional<ProcessHandle> process() {
            return ProcessHandle.of(pid).filter(process -> {
                ProcessHandle.Info info = process.info();
                boolean same = info.startInstant()
                        .filter(start ->
                                Duration.between(start, startedAt).abs().compareTo(DRIFT) <= 0)
                        .isPresent();
                return same && info.command().isPresent();
            });
        }
    }

    ProcessTable(Path file, Consumer<String> user) throws IOException {
        this.file = file;
        this.user = user;
        if (Files.exists(file)) {
            try {
                for (JsonNode json : JsonMapper.shared().readTree(Files.readString(file))) {
                    Entry entry = Entry.of(json);
                    entries.put(entry.name(), entry);
                }
            } catch (JacksonException | IllegalArgumentException | DateTimeParseException e) {
                throw new Failure(file + " is damaged. Stop any processes that it lists, then delete it.", e);
            }
        }
    }

    synchronized void add(Program program, ProcessHandle process) throws IOException {
        Instant startedAt = process.info().startInstant().orElseGet(Instant::now);
        entries.put(
                program.name(), new Entry(program.name(), program.tier(), process.pid(), startedAt, program.ports()));
        Disk.writePrivately(
                file, JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(entries.values()) + "\n");
    }

    synchronized List<Entry> running() {
        return entries.values().stream()
                .filter(entry -> entry.process().isPresent())
                .toList();
    }

    synchronized void stopAll() throws IOException, InterruptedException {
        for (Tier tier : Tier.values()) {
            List<Entry> members =
                    running().stream().filter(entry -> entry.tier() == tier).toList();
            members.forEach(entry -> entry.process().ifPresent(ProcessHandle::destroy));
            Instant deadline = Instant.now().plus(tier.grace());
            for (Entry entry : members) {
                if (!endsBy(deadline, entry)) {
                    kill(entry);
                }
            }
        }
        entries.clear();
        Files.deleteIfExists(file);
    }

    private void kill(Entry entry) throws InterruptedException {
        user.accept("%s did not stop within %d s, so it is killed."
                .formatted(entry.name(), entry.tier().grace().toSeconds()));
        entry.process().ifPresent(process -> {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
        });
        if (!endsBy(Instant.now().plus(AFTER_KILL), entry)) {
            throw new Failure("can't stop %s (pid %d).".formatted(entry.name(), entry.pid()));
        }
    }

    private static boolean endsBy(Instant deadline, Entry entry) throws InterruptedException {
        while (entry.process().isPresent()) {
            if (Instant.now().isAfter(deadline)) {
                return false;
            }
            Thread.sleep(20);
        }
        return true;
    }
}
