package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cli.command.Apply;
import dev.sluice.cli.command.Completion;
import dev.sluice.cli.command.Dashboard;
import dev.sluice.cli.command.Delete;
import dev.sluice.cli.command.Describe;
import dev.sluice.cli.command.Explain;
import dev.sluice.cli.command.Get;
import dev.sluice.cli.command.Logs;
import dev.sluice.cli.command.RolloutCommands;
import dev.sluice.cli.command.Scale;
import dev.sluice.cli.terminal.Screen;
import dev.sluice.cli.terminal.Terminal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code sluice} command. */
@Command(
        name = "sluice",
        synopsisSubcommandLabel = "COMMAND",
        description = "Runs HTTP and gRPC services, and scales them with their traffic, down to zero.",
        footerHeading = "%nEnvironment:%n",
        footer = {
            "  SLUICE_URL, SLUICE_TOKEN  Which Sluice. Default: the `sluice up` in .sluice",
            "  SLUICE_CA_FILE            The PEM file of a private CA",
            "  SLUICE_NAMESPACE          The default of --namespace"
        })
public final class Sluice {
    private static final List<Class<?>> COMMANDS = List.of(
            Up.class,
            Apply.class,
            Get.class,
            Describe.class,
            Explain.class,
            Logs.class,
            Scale.class,
            RolloutCommands.class,
            Delete.class,
            Dashboard.class,
            Completion.class);

    private final Shell shell;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    private Sluice(Shell shell) {
        this.shell = shell;
    }

    public static void main(String[] args) {
        Screen screen = Screen.of(System.getProperty("sluice.screen"), System.getenv());
        System.exit(
                run(args, System.getenv(), System.in, writer(FileDescriptor.out), writer(FileDescriptor.err), screen));
    }

    /** Returns the exit code. */
    static int run(
            String[] args,
            Map<String, String> environment,
            InputStream in,
            PrintWriter out,
            PrintWriter err,
            @Nullable Screen screen) {
        var shell = new Shell(environment, in, new Terminal(out, screen), new Terminal(err, null));
        var line = new CommandLine(new Sluice(shell));
        commandsFor(args).forEach(line::addSubcommand);
        line.getCommandSpec().version("sluice " + Sluice.class.getPackage().getImplementationVersion());
        return line.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setOut(out)
                .setErr(err)
                .setColorScheme(
                        Help.defaultColorScheme(screen != null && screen.colour() ? Help.Ansi.ON : Help.Ansi.OFF))
                .setParameterExceptionHandler((error, unused) -> correct(error, shell.err()))
                .setExecutionExceptionHandler((error, command, parsed) -> explain(error, shell.err()))
                .execute(args);
    }

    Shell shell() {
        return shell;
    }

    /** Reading the options of every command would take a good part of the time that one runs. */
    private static List<Class<?>> commandsFor(String[] args) {
        for (Class<?> command : COMMANDS) {
            if (args.length > 0
                    && command != Completion.class
                    && command.getAnnotation(Command.class).name().equals(args[0])) {
                return List.of(command);
            }
        }
        return COMMANDS;
    }

    private static int correct(ParameterException error, Terminal err) {
        CommandLine command = error.getCommandLine();
        err.print("sluice: " + error.getMessage());
        if (error instanceof UnmatchedArgumentException unmatched) {
            err.print(likelyMeant(unmatched)
                    .map(word -> "Did you mean " + word + "?")
                    .orElseGet(() -> command.getUsageMessage(Help.Ansi.OFF)));
        } else if (command.getSubcommands().isEmpty()) {
            err.print("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
        } else {
            err.print(command.getUsageMessage(Help.Ansi.OFF));
        }
        return CommandLine.ExitCode.USAGE;
    }

    /** Two letters in common are enough for picocli, which would offer `delete` for `help`. */
    private static Optional<String> likelyMeant(UnmatchedArgumentException error) {
        return error.getSuggestions().stream()
                .filter(word -> error.getUnmatched().get(0).regionMatches(0, word, 0, 1))
                .findFirst();
    }

    private static int explain(Exception error, Terminal err) throws Exception {
        if (error instanceof Failure failure) {
            err.print("sluice: " + failure.explanation());
        } else if (error instanceof IOException || error instanceof UncheckedIOException) {
            err.print("sluice: " + error);
        } else {
            throw error;
        }
        return 1;
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
    }
}
