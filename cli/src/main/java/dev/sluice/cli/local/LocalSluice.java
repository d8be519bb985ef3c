package dev.sluice.cli.local;

import static java.util.Objects.requireNonNull;

import dev.sluice.cli.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** The four services and their PostgreSQL on this machine, from start to stop. */
public final class LocalSluice implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final Duration WORTH_EXPLAINING = Duration.ofSeconds(30);
    private static final long TICK_MILLIS = 100;

    private final DataDirectory data;
    private final Ports ports;
    private final List<Program> services;
    private final Postgres postgres;
    private final Supervisor supervisor;
    private final Consumer<String> user;
    private final Thread tending = new Thread(this::tend, "supervisor");

    private LocalSluice(Options options, DataDirectory data, ProcessTable table, Consumer<String> user)
            throws IOException {
        Installation installation = Installation.ofThisCommand();
        this.data = data;
        this.user = user;
        this.ports = Ports.choose(options);
        this.services = new Services(installation, data, ports, options).programs();
        this.postgres = new Postgres(installation, data);
        this.supervisor = new Supervisor(table, data.logs(), user);
    }

    /** Takes the data directory, clears away what a killed launcher left, and chooses ports. Starts nothing. */
    public static LocalSluice prepare(Options options, Consumer<String> user) throws IOException, InterruptedException {
        DataDirectory data = DataDirectory.open(options.dataDirectory);
        var table = new ProcessTable(data.processTable(), user);
        List<String> orphans =
                table.running().stream().map(ProcessTable.Entry::name).toList();
        if (!orphans.isEmpty()) {
            user.accept("Stopping what an earlier run left behind: " + String.join(", ", orphans));
        }
        table.stopAll();
        return new LocalSluice(options, data, table, user);
    }

    /** Returns once every service is healthy. From then on, a child that dies is started again. */
    public void start() throws IOException, InterruptedException {
        user.accept("Starting Sluice.");
        for (Program service : services) {
            supervisor.start(service);
        }
        supervisor.start(postgres.prepare(ports.postgres()));
        Instant began = Instant.now();
        for (Program service : services) {
            awaitHealth(service, began);
        }
        tending.start();
    }

    /** Returns when another thread closes this. */
    public void keepRunning() throws InterruptedException {
        tending.join();
    }

    public boolean isStopping() {
        return supervisor.isStopping();
    }

    public Ports ports() {
        return ports;
    }

    public DataDirectory data() {
        return data;
    }

    @Override
    public void close() {
        try (data) {
            supervisor.stop();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void awaitHealth(Program service, Instant began) throws IOException, InterruptedException {
        URI health =
                Ports.url(requireNonNull(service.ports().get(Services.HTTP))).resolve("/actuator/health");
        boolean explained = false;
        while (!answersOk(health)) {
            supervisor.requireAllAlive();
            if (Instant.now().isAfter(began.plus(START_LIMIT))) {
                throw new Failure("%s is not healthy after %d minutes. The logs are in %s"
                        .formatted(service, START_LIMIT.toMinutes(), data.logs()));
            }
            if (!explained && Instant.now().isAfter(began.plus(WORTH_EXPLAINING))) {
                user.accept("Still waiting for %s. See %s and the logs in %s".formatted(service, health, data.logs()));
                explained = true;
            }
            Thread.sleep(TICK_MILLIS);
        }
    }

    private static boolean answersOk(URI url) throws IOException {
        var connection = (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
        connection.setConnectTimeout(1000);
        connection.setReadTimeout(5000);
        try {
            return connection.getResponseCode() == HttpURLConnection.HTTP_OK;
        } catch (IOException notYet) {
            return false;
        } finally {
            connection.disconnect();
        }
    }

    private void tend() {
        try {
            while (!supervisor.isStopping()) {
                supervisor.tend();
                Thread.sleep(TICK_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
