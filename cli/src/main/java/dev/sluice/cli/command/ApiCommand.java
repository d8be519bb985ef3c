package dev.sluice.cli.command;

import dev.sluice.cli.Shell;
import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.ServiceName;
import dev.sluice.cli.terminal.Terminal;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that calls the REST API. */
@Command(abbreviateSynopsis = true)
@SuppressWarnings("NullAway.Init") // picocli sets the annotated fields.
abstract class ApiCommand implements Callable<Integer> {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "Default: SLUICE_NAMESPACE, or else default.")
    @Nullable
    String namespace;

    @Mixin
    Connection connection;

    @Spec
    CommandSpec spec;

    /** Returns the exit code. */
    abstract int run(AdminApi api) throws InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        return run(new AdminApi(connection.endpoint(shell())));
    }

    final Shell shell() {
        return Shell.of(spec);
    }

    final Terminal out() {
        return shell().out();
    }

    final String namespace() {
        String usual = shell().variable("SLUICE_NAMESPACE");
        return ServiceName.checked("namespace", namespace != null ? namespace : usual.isEmpty() ? "default" : usual);
    }

    final ServiceName named(String name) {
        return ServiceName.of(namespace(), name);
    }

    final void require(boolean sensible, String otherwise) {
        if (!sensible) {
            throw new ParameterException(spec.commandLine(), otherwise);
        }
    }
}
