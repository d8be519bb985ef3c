package dev.sluice.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import dev.sluice.cli.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.tukaani.xz.XZInputStream;

/** The embedded PostgreSQL: its programs, unpacked once for each installation, and its data, made once. */
final class Postgres {
    static final String USER = "sluice";

    private final Path programs;
    private final DataDirectory data;

    Postgres(Installation installation, DataDirectory data) {
        this.programs = installation.cache().resolve("postgres-17.5");
        this.data = data;
    }

    static String jdbcUrl(int port) {
        return "jdbc:postgresql://" + Ports.LOOPBACK + ":" + port + "/postgres";
    }

    Program prepare(int port) throws IOException, InterruptedException {
        Disk.makeOnce(programs, Postgres::unpack);
        Disk.makeOnce(data.postgres(), this::initialise);
        List<String> command = command(
                "postgres",
                "-D",
                data.postgres().toString(),
                "--port=" + port,
                "--listen_addresses=" + Ports.LOOPBACK,
                "--unix_socket_directories=",
                "--fsync=on");
        // Without a locale, macOS's C library starts a thread, and the server then refuses to run.
        return new Program("postgres", Tier.DATABASE, command, Map.of("LC_ALL", "C"), Map.of("sql", port));
    }

    private static void unpack(Path into) throws IOException, InterruptedException {
        String system = System.getProperty("os.name").equals("Linux") ? "linux" : "darwin";
        String processor = System.getProperty("os.arch").equals("aarch64") ? "arm_64" : "x86_64";
        try (InputStream archive =
                Postgres.class.getResourceAsStream("/postgres-" + system + "-" + processor + ".txz")) {
            if (archive == null) {
                throw new Failure("this build has no PostgreSQL for %s on %s. Build Sluice on this machine."
                        .formatted(system, processor));
            }
            run("unpack PostgreSQL", List.of("tar", "-xf", "-", "-C", into.toString()), new XZInputStream(archive));
        }
    }

    private void initialise(Path directory) throws IOException, InterruptedException {
        data.postgresPassword();
        List<String> initdb = command(
                "initdb",
                "--pgdata=" + directory,
                "--username=" + USER,
                "--pwfile=" + data.postgresPasswordFile(),
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C");
        run("make the database", initdb, InputStream.nullInputStream());
    }

    /** PostgreSQL refuses to run as root. In a user namespace of its own, root is nobody and still owns its files. */
    private List<String> command(String program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (new UnixSystem().getUid() == 0 && System.getProperty("os.name").equals("Linux")) {
            command.addAll(List.of("unshare", "--user"));
        }
        command.add(programs.resolve("bin").resolve(program).toString());
        command.addAll(List.of(arguments));
        return command;
    }

    private static void run(String purpose, List<String> command, InputStream input)
            throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String trouble = "";
        try (OutputStream in = process.getOutputStream()) {
            input.transferTo(in);
        } catch (IOException e) {
            trouble = e.getMessage();
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new Failure("can't %s: %s%n%s"
                    .formatted(purpose, trouble, output.indent(2).stripTrailing()));
        }
    }
}
