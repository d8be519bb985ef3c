package dev.sluice.cli.local;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The embedded PostgreSQL: how its data is made, and how it is run. */
final class Postgres {
    static final String USER = "sluice";

    private final Path programs;
    private final DataDirectory data;

    Postgres(Installation installation, DataDirectory data) {
        this.programs = installation.postgres();
        this.data = data;
    }

    static String jdbcUrl(int port) {
        return "jdbc:postgresql://" + Ports.LOOPBACK + ":" + port + "/postgres";
    }

    Program prepare(int port) throws IOException, InterruptedException {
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
        var environment = Map.of("LC_ALL", "C", "PG_GRANDPARENT_PID", pidOfKilledServer());
        return new Program("postgres", Tier.DATABASE, command, environment, Map.of("sql", port));
    }

    /**
     * PostgreSQL won't start while any process has the pid in its lock file, be it a zombie or a stranger after a
     * reboot, unless that is named as its grandparent. It still checks that nothing holds the old shared memory.
     */
    private String pidOfKilledServer() throws IOException {
        Path lock = data.postgres().resolve("postmaster.pid");
        return Files.exists(lock) ? Files.readString(lock).lines().findFirst().orElse("0") : "0";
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
        Tool.run("make the database", initdb, InputStream.nullInputStream());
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
}
