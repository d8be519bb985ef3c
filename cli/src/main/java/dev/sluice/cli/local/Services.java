package dev.sluice.cli.local;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.cli.Failure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How the four services are wired together. Each gets only the addresses and the secrets that it needs. */
record Services(Installation installation, DataDirectory data, Ports ports, Options options) {
    /** The name of the port on which a service answers for its health. */
    static final String HTTP = "http";

    private static final String DRAIN_HOOK = "sluice.kubernetes.drain-hook.";

    /** Four JVMs start at once on a laptop's cores, so they skip what they can: early collections, and verifying. */
    private static final List<String> JVM_OPTIONS = List.of(
            "-XX:+UseSerialGC",
            "-Xms192m",
            "-XX:MetaspaceSize=128m",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-XX:+ExitOnOutOfMemoryError",
            "-Dspring.backgroundpreinitializer.ignore=true");

    /** The optimising compiler competes with start-up for the cores, and only the request path repays it. */
    private static final List<String> NEVER_OPTIMISE = List.of("-XX:TieredStopAtLevel=1");

    /** Ten times the usual thresholds: more than start-up reaches, and seconds of real load. */
    private static final List<String> OPTIMISE_WHAT_IS_HOT = List.of(
            "-XX:Tier4InvocationThreshold=50000",
            "-XX:Tier4MinInvocationThreshold=6000",
            "-XX:Tier4CompileThreshold=150000",
            "-XX:Tier4BackEdgeThreshold=400000");

    List<Program> programs() throws IOException {
        List<Program> programs = new ArrayList<>(List.of(gateway(), rollout(), autoscaler()));
        for (int i = 0; i < ports.activators().size(); i++) {
            programs.add(activator("activator-" + (i + 1), ports.activators().get(i)));
        }
        return programs;
    }

    private Program rollout() throws IOException {
        return new Jvm("rollout", "rollout-service", Tier.CONTROLLERS, ports.rollout())
                .withDatabase()
                .set("sluice.url.autoscaler", Ports.url(ports.autoscaler()))
                .set("sluice.public-port", ports.activators().get(0).requests())
                .env("SLUICE_TOKEN_SERVICE", data.serviceToken())
                .program();
    }

    private Program autoscaler() throws IOException {
        return new Jvm("autoscaler", "autoscaler-service", Tier.CONTROLLERS, ports.autoscaler())
                .withDatabase()
                .set("sluice.url.rollout", Ports.url(ports.rollout()))
                .set("sluice.url.gateway", Ports.url(ports.admin()))
                .env("SLUICE_TOKEN_SERVICE", data.serviceToken())
                .env("SLUICE_TOKEN_ACTIVATOR", data.activatorToken())
                .program();
    }

    private Program gateway() throws IOException {
        // Last on the path, so that `java` in a manifest works where only JAVA_HOME names a JDK.
        String path = requireNonNullElse(System.getenv("PATH"), "/usr/bin:/bin")
                + File.pathSeparator
                + Installation.javaPrograms();
        return new Jvm("gateway", "gateway", Tier.GATEWAY, ports.admin())
                .set("sluice.url.rollout", Ports.url(ports.rollout()))
                .set("sluice.url.autoscaler", Ports.url(ports.autoscaler()))
                .set("sluice.runtime", options.runtime.name().toLowerCase(Locale.ROOT))
                .set("sluice.process.directory", data.pods())
                .set("sluice.docker.directory", data.containers())
                .suggest("sluice.process.working-directory", Path.of("").toAbsolutePath())
                .suggest(DRAIN_HOOK + "bind", options.settings.getOrDefault(DRAIN_HOOK + "host", Ports.LOOPBACK))
                .env("SLUICE_TOKEN_ADMIN", data.adminToken())
                .env("SLUICE_TOKEN_SERVICE", data.serviceToken())
                .env("PATH", path)
                .program();
    }

    private Program activator(String name, Ports.Activator own) throws IOException {
        return new Jvm(name, "activator-service", Tier.ACTIVATORS, own.management())
                .listen("requests", "sluice.activator.port", own.requests())
                .listen("internal", "sluice.activator.internal-port", own.internal())
                .listen("peer", "sluice.activator.peer-port", own.peer())
                .suggest(
                        "sluice.activator.stop-timeout", Tier.ACTIVATORS.grace().toSeconds() / 2 + "s")
                .set("sluice.url.autoscaler", Ports.url(ports.autoscaler()))
                .env("SLUICE_TOKEN_ACTIVATOR", data.activatorToken())
                .program();
    }

    private final class Jvm {
        private final String name;
        private final String module;
        private final Tier tier;
        private final Map<String, Object> settings = new LinkedHashMap<>(options.settings);
        private final Map<String, String> environment = new LinkedHashMap<>();
        private final Map<String, Integer> listeners = new LinkedHashMap<>();

        Jvm(String name, String module, Tier tier, int port) {
            this.name = name;
            this.module = module;
            this.tier = tier;
            listen(HTTP, "server.port", port);
            // Spring would also read an application.yaml in the user's directory, which is their own app's.
            suggest("spring.config.location", "classpath:/");
            suggest("spring.reactor.netty.shutdown-quiet-period", "0s");
        }

        Jvm withDatabase() throws IOException {
            return set("spring.datasource.url", Postgres.jdbcUrl(ports.postgres()))
                    .set("spring.datasource.username", Postgres.USER)
                    .env("SPRING_DATASOURCE_PASSWORD", data.postgresPassword())
                    // PostgreSQL starts at the same time, and may first have to be made or to recover.
                    .suggest("spring.flyway.connect-retries", 120)
                    .suggest("spring.flyway.connect-retries-interval", "1s");
        }

        Jvm listen(String purpose, String setting, int port) {
            listeners.put(purpose, port);
            return set(setting, port);
        }

        Jvm set(String setting, Object value) {
            if (settings.put(setting, value) != null) {
                throw new Failure("--set can't change " + setting + ", which `sluice up` sets itself. See its --help.");
            }
            return this;
        }

        Jvm suggest(String setting, Object value) {
            settings.putIfAbsent(setting, value);
            return this;
        }

        Jvm env(String variable, String value) {
            environment.put(variable, value);
            return this;
        }

        Program program() throws IOException {
            List<String> command = new ArrayList<>();
            command.add(Installation.javaPrograms().resolve("java").toString());
            command.addAll(JVM_OPTIONS);
            command.addAll(tier == Tier.ACTIVATORS ? OPTIMISE_WHAT_IS_HOT : NEVER_OPTIMISE);
            command.addAll(installation.javaArguments(module));
            settings.forEach((setting, value) -> command.add("--" + setting + "=" + value));
            return new Program(name, tier, command, environment, listeners);
        }
    }
}
