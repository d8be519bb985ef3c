package dev.sluice.gateway.cluster.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Starts a container's command, or that of its exec probe, with the container's variables and in its directory. */
record Launcher(Map<String, String> declared, Path directory) {
    /** What stands in for an image's variables. All else of the gateway's stays with it, Sluice's tokens above all. */
    private static final Set<String> INHERITED =
            Set.of("PATH", "HOME", "USER", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "JAVA_HOME");

    ProcessTree start(List<String> command, ProcessBuilder.Redirect output) throws IOException {
        try {
            return ProcessTree.start(command, variables(), directory, output);
        } catch (IllegalArgumentException e) {
            throw new IOException("a variable or a path has a character that the system does not allow", e);
        }
    }

    private Map<String, String> variables() {
        Map<String, String> all = new HashMap<>(System.getenv());
        all.keySet().retainAll(INHERITED);
        // So that `java` is found on a machine that has it only under JAVA_HOME.
        all.merge("PATH", Path.of(System.getProperty("java.home"), "bin").toString(), (path, jdk) -> path + ":" + jdk);
        all.putAll(declared);
        return all;
    }
}
