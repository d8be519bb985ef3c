package dev.sluice.cli.local;

import dev.sluice.cli.Failure;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where Sluice's own programs are: a built checkout. */
record Installation(Path home) {
    static Installation ofThisCommand() {
        String home = System.getProperty("sluice.home");
        if (home == null) {
            throw new Failure("start this through the script `sluice`, which knows where the services are.");
        }
        return new Installation(Path.of(home));
    }

    static Path javaPrograms() {
        return Path.of(System.getProperty("java.home"), "bin");
    }

    Path jar(String module) {
        return built(home.resolve(module).resolve("target").resolve(module + ".jar"));
    }

    /** Where the build has unpacked PostgreSQL. */
    Path postgres() {
        return built(home.resolve("cli/target/postgres"));
    }

    private static Path built(Path path) {
        if (!Files.exists(path)) {
            throw new Failure(path + " is missing. Build it with `mvn package`.");
        }
        return path;
    }
}
