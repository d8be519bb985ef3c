package dev.sluice.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A child's output. The child appends to it directly, so nothing is lost with the launcher. */
record Log(Path file) {
    private static final long LARGEST = 16 << 20;
    private static final int TAIL_BYTES = 64 << 10;
    private static final int TAIL_LINES = 15;

    /** The last lines, without the stack frames that would hide the causes between them. */
    String tail() throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(Math.max(0, Files.size(file) - TAIL_BYTES));
            List<String> lines = new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("\tat ") && !line.startsWith("\t..."))
                    .toList();
            return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()))
                    .indent(2)
                    .stripTrailing();
        }
    }

    /** Copies and empties a large log, because its writer keeps it open. */
    void rotateIfLarge() throws IOException {
        if (file.toFile().length() > LARGEST) {
            Files.copy(file, file.resolveSibling(file.getFileName() + ".1"), REPLACE_EXISTING);
            Files.write(file, new byte[0]);
        }
    }
}
