package dev.sluice.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code sluice} command. */
@Command(
        name = "sluice",
        description = "Runs HTTP and gRPC services, and scales them with their traffic, down to zero.",
        subcommands = Up.class)
public final class Sluice {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Sluice())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler(Sluice::explain);
    }

    private static int explain(Exception error, CommandLine command, ParseResult parsed) throws Exception {
        if (error instanceof Failure) {
            command.getErr().println("sluice: " + error.getMessage());
        } else if (error instanceof IOException || error instanceof UncheckedIOException) {
            command.getErr().println("sluice: " + error);
        } else {
            throw error;
        }
        return 1;
    }
}
