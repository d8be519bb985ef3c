package dev.sluice.cli.command;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.Service;
import picocli.CommandLine.Parameters;

/** A command about one service. */
abstract class ServiceCommand extends ApiCommand {
    @Parameters(index = "0", paramLabel = "SERVICE", description = "Its name.")
    String name = "";

    /** Returns the exit code. */
    abstract int run(AdminApi api, Service service) throws InterruptedException;

    @Override
    final int run(AdminApi api) throws InterruptedException {
        return run(api, api.service(named(name)));
    }
}
