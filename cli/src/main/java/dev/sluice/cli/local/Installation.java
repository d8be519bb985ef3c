package dev.sluice.cli.local;

import dev.sluice.cli.Failure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;

/** Where Sluice's own programs are: a built checkout, or an unpacked archive. */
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

    private Path jar(String module) {
        return built(programsOf(module).resolve(module + ".jar"));
    }

    private boolean isArchive() {
        return Files.isDirectory(home.resolve("programs"));
    }

    private Path programsOf(String module) {
        return isArchive() ? home.resolve("programs") : home.resolve(module).resolve("target");
    }

    /** How to run a service. The libraries that all share come first, where their class archive expects them. */
    List<String> javaArguments(String module) throws IOException {
        if (isArchive()) {
            // A class archive holds for one JDK and one place, so none is shipped.
            return List.of("-jar", jar(module).toString());
        }
        Path shared = jar("contract");
        try (var service = new JarFile(jar(module).toFile())) {
            return List.of(
                    "-XX:SharedArchiveFile=" + shared.resolveSibling("classes.jsa"),
                    "-cp",
                    shared + File.pathSeparator + service.getName(),
                    service.getManifest().getMainAttributes().getValue(Attributes.Name.MAIN_CLASS));
        }
    }

    /** Where the build has unpacked PostgreSQL. */
    Path postgres() {
        return built(programsOf("cli").resolve("postgres"));
    }

    private Path built(Path path) {
        if (!Files.exists(path)) {
            throw new Failure(path + " is missing. "
                    + (isArchive() ? "Unpack the archive again." : "Build it with `mvn package`."));
        }
        return path;
    }
}
