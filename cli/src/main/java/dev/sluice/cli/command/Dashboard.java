package dev.sluice.cli.command;

import dev.sluice.cli.Shell;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code sluice dashboard}. */
@Command(name = "dashboard", description = "Prints a link that signs in to the dashboard. It holds your token.")
@SuppressWarnings("NullAway.Init") // picocli sets the annotated fields.
public final class Dashboard implements Callable<Integer> {
    @Mixin
    Connection connection;

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        Shell shell = Shell.of(spec);
        shell.out().print(connection.endpoint(shell).signInLink());
        return 0;
    }
}
