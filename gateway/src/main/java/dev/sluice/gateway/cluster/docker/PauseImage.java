package dev.sluice.gateway.cluster.docker;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/**
 * The image of the container that holds a pod's address and volumes while its other containers come and go. It is made
 * here and not pulled, so that Sluice needs no registry: its one program is a loop around a system call that sleeps.
 */
final class PauseImage {
    static final String NAME = "dev.local/sluice-pause:1";
    static final String PROGRAM = "/pause";
    static final int MOST_VOLUMES = 64;

    /** {@code again: mov eax, SYS_pause; syscall; jmp again} */
    private static final String AMD64 = "b822000000" + "0f05" + "ebf7";

    /** It has no pause, so {@code again: mov x0..x3, 0; mov x8, SYS_ppoll; svc 0; b again} */
    private static final String ARM64 =
            "000080d2" + "010080d2" + "020080d2" + "030080d2" + "280980d2" + "010000d4" + "faffff17";

    private PauseImage() {}

    /** A new volume takes its mode from the directory that it is first mounted on. These are open to every user. */
    static String mountPoint(int volume) {
        return "/volumes/" + volume;
    }

    static void ensureOn(Engine engine) {
        if (Engine.ifFound(() -> engine.api.inspectImageCmd(NAME).exec()).isEmpty()) {
            byte[] saved = saved(engine.api.versionCmd().exec().getArch());
            engine.api.loadImageCmd(new ByteArrayInputStream(saved)).exec();
        }
    }

    static byte[] layer(String architecture) {
        Map<String, byte[]> files = new TreeMap<>(Map.of(PROGRAM, program(architecture)));
        for (int volume = 0; volume < MOST_VOLUMES; volume++) {
            files.put(mountPoint(volume) + "/", new byte[0]);
        }
        return tar(files);
    }

    /** In the format of {@code docker save}. */
    private static byte[] saved(String architecture) {
        byte[] layer = layer(architecture);
        String config = """
                {"os": "linux", "architecture": "%s", "config": {}, "rootfs": {"type": "layers", "diff_ids": ["sha256:%s"]}}
                """.formatted(architecture, Hashing.sha256().hashBytes(layer));
        String manifest = """
                [{"Config": "config.json", "RepoTags": ["%s"], "Layers": ["layer.tar"]}]
                """.formatted(NAME);
        return tar(Map.of(
                "layer.tar", layer, "config.json", config.getBytes(UTF_8), "manifest.json", manifest.getBytes(UTF_8)));
    }

    private static byte[] program(String architecture) {
        return switch (architecture) {
            case "amd64" -> executable(62, AMD64);
            case "arm64" -> executable(183, ARM64);
            default ->
                throw new IllegalStateException("Sluice needs an amd64 or arm64 engine, and this is " + architecture);
        };
    }

    /** See elf(5): a file header, one program header that maps the whole file, and the code. */
    private static byte[] executable(int machine, String code) {
        long base = 0x400000;
        int fileHeader = 64;
        int programHeader = 56;
        int size = fileHeader + programHeader + code.length() / 2;
        ByteBuffer elf = ByteBuffer.allocate(size).order(LITTLE_ENDIAN);
        elf.put(new byte[] {0x7f, 'E', 'L', 'F', 2, 1, 1}).position(16); // 64 bits, little-endian, version 1
        elf.putShort((short) 2).putShort((short) machine).putInt(1); // an executable
        elf.putLong(base + fileHeader + programHeader).putLong(fileHeader).putLong(0); // entry, tables
        elf.putInt(0).putShort((short) fileHeader).putShort((short) programHeader); // flags, sizes
        elf.putShort((short) 1).position(fileHeader); // one segment and no sections
        elf.putInt(1).putInt(5).putLong(0); // loaded, to read and execute, from the file's start
        elf.putLong(base).putLong(base).putLong(size).putLong(size).putLong(0x10000); // addresses, sizes, alignment
        return elf.put(HexFormat.of().parseHex(code)).array();
    }

    /** A path that ends in a slash is a directory. The same files give the same bytes. */
    private static byte[] tar(Map<String, byte[]> files) {
        var bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(bytes)) {
            for (var file : files.entrySet()) {
                var entry = new TarArchiveEntry(file.getKey());
                entry.setMode(Integer.parseInt(entry.isDirectory() ? "40777" : "100555", 8));
                entry.setModTime(0);
                entry.setSize(file.getValue().length);
                tar.putArchiveEntry(entry);
                tar.write(file.getValue());
                tar.closeArchiveEntry();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
