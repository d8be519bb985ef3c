package dev.sluice.gateway.cluster.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.gateway.cluster.LogPage;
import dev.sluice.gateway.cluster.PodRuntime;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What a container wrote, over all its restarts. The process appends to the file itself, with no pipe through the
 * gateway, so that it outlives a gateway that is killed. A position counts the bytes that were ever written.
 */
record ContainerLog(Path file) {
    static final long LARGEST = 4L * PodRuntime.LOG_BYTES;

    private static final Object TRIMMING = new Object();

    ProcessBuilder.Redirect appending() {
        return ProcessBuilder.Redirect.appendTo(file.toFile());
    }

    /** Keeps the end of a log that has grown too long. A line that is written at this very moment may be lost. */
    void trim() {
        if (file.toFile().length() > LARGEST) {
            synchronized (TRIMMING) {
                try (var log = new RandomAccessFile(file.toFile(), "rw")) {
                    long before = trimmed();
                    long from = log.length() - PodRuntime.LOG_BYTES;
                    byte[] end = bytes(file, from, PodRuntime.LOG_BYTES);
                    log.setLength(0);
                    Files.write(older(), end);
                    Files.writeString(offset(), Long.toString(before + from + end.length));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }

    String tail(int lines, int bytes) {
        return lastLines(page("", bytes).text(), lines);
    }

    /** What follows a position, or with none the last lines. */
    LogPage read(int lines, String after) {
        LogPage page = page(after, PodRuntime.LOG_BYTES);
        return after.isEmpty() ? new LogPage(lastLines(page.text(), lines), page.position(), false) : page;
    }

    private LogPage page(String after, int most) {
        synchronized (TRIMMING) {
            try {
                long trimmed = trimmed();
                long first = trimmed - older().toFile().length();
                long last = trimmed + file.toFile().length();
                long asked = after.isEmpty() ? last - most : Long.parseLong(LogPage.checked(after, "\\d{1,18}"));
                long from = Math.max(first, Math.min(asked, last));
                ByteBuffer read = ByteBuffer.allocate((int) Math.min(most, last - from));
                read.put(bytes(older(), from - first, read.remaining()));
                read.put(bytes(file, Math.max(0, from - trimmed), read.remaining()));
                String text = decodeWholeCharacters(read.flip());
                return new LogPage(text, Long.toString(from + read.position()), asked < first);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** A character whose last bytes have yet to come stays in the buffer. */
    private static String decodeWholeCharacters(ByteBuffer bytes) {
        CharBuffer text = CharBuffer.allocate(bytes.remaining());
        UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).decode(bytes, text, false);
        return text.flip().toString();
    }

    private static String lastLines(String text, int lines) {
        int cut = text.length() - 1;
        for (int line = 0; line < lines && cut >= 0; line++) {
            cut = text.lastIndexOf('\n', cut - 1);
        }
        return text.substring(cut + 1);
    }

    /** How many bytes came before the file's first. */
    private long trimmed() throws IOException {
        return offset().toFile().length() > 0
                ? Long.parseLong(Files.readString(offset()))
                : older().toFile().length();
    }

    private Path older() {
        return file.resolveSibling(file.getFileName() + ".1");
    }

    private Path offset() {
        return file.resolveSibling(file.getFileName() + ".offset");
    }

    private static byte[] bytes(Path path, long from, int most) throws IOException {
        if (from >= path.toFile().length()) {
            return new byte[0];
        }
        try (var in = Files.newInputStream(path)) {
            in.skipNBytes(from);
            return in.readNBytes(most);
        }
    }
}
