package dev.sluice.cli.local;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** How a local Sluice is laid out. */
public final class Options {
    @Option(names = "--port", paramLabel = "PORT", description = "For requests. Default: 8080. 0 takes a free one.")
    int port = 8080;

    @Option(names = "--admin-port", paramLabel = "PORT", description = "For the REST API. Default: 8081.")
    int adminPort = 8081;

    @Option(
            names = "--internal-port",
            paramLabel = "PORT",
            description = "For requests, cluster-local services included. Default: a free one.")
    int internalPort = 0;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "For the database, tokens and logs. Default: .sluice.")
    Path dataDirectory = Path.of(".sluice");

    @Option(
            names = "--runtime",
            paramLabel = "NAME",
            description = "Where apps run: process (the default), docker, or kubernetes, the cluster of KUBECONFIG.")
    PodRuntime runtime = PodRuntime.PROCESS;

    @Option(names = "--activators", paramLabel = "N", description = "How many, each on its own ports. Default: 1.")
    int activators = 1;

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "A setting for the services, such as sluice.config.autoscaler.stable-window=10s.")
    Map<String, String> settings = new LinkedHashMap<>();

    /** Where the gateway runs pods. */
    enum PodRuntime {
        PROCESS,
        DOCKER,
        KUBERNETES
    }
}
