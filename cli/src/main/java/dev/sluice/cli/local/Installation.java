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
        Path jar = home.resolve(module).resolve("target").resolve(module + ".jar");
        if (!Files.exists(jar)) {
            throw new Failure(jar + " is missing. Build it with `mvn package`.");
        }
        return jar;
    }

    /** For what can be made again, and serves every data directory. */
    Path cache() {
        String chosen = System.getenv("SLUICE_CACHE");
        return chosen == null
                ? home.resolve("cli/target/cache")
                : Path.of(chosen).toAbsolutePath();
    }
}
