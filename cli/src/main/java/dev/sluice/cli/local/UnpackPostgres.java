package dev.sluice.cli.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.tukaani.xz.XZInputStream;

/** A step of the build, so that the first start needn't spend seconds on it. Maven's own unpacking loses links. */
public final class UnpackPostgres {
    private UnpackPostgres() {}

    /** Takes the directory to make. */
    public static void main(String[] args) throws IOException, InterruptedException {
        String system = System.getProperty("os.name").equals("Linux") ? "linux" : "darwin";
        String processor = System.getProperty("os.arch").equals("aarch64") ? "arm_64" : "x86_64";
        String name = "/postgres-" + system + "-" + processor + ".txz";
        Disk.makeOnce(Path.of(args[0]), draft -> {
            try (InputStream archive = requireNonNull(UnpackPostgres.class.getResourceAsStream(name), name)) {
                Tool.run(
                        "unpack PostgreSQL",
                        List.of("tar", "-xf", "-", "-C", draft.toString()),
                        new XZInputStream(archive));
            }
        });
    }
}
