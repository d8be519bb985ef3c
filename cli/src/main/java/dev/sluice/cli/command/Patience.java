package dev.sluice.cli.command;

import dev.sluice.cli.progress.Outcome;
import dev.sluice.cli.progress.Waiter;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** How long a command waits for a rollout. */
@Command(
        exitCodeListHeading = "%nExit codes of a wait:%n",
        exitCodeList = {
            "0:Done: every activator routes as was asked",
            "1:Refused, or Sluice can't be reached",
            "3:Failed, or halted by its policy",
            "4:Rolled back",
            "5:Superseded by someone's apply, undo or delete",
            "6:Paused, until someone resumes it",
            "7:Not done in time. Sluice goes on with it"
        })
final class Patience {
    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = Time.class,
            description = "The longest wait, such as 90s or 1h30m. Default: 30m. 0s looks once.")
    Duration timeout = Duration.ofMinutes(30);

    @Option(names = "--through-pauses", description = "Go on waiting while the rollout is paused or needs approval.")
    boolean throughPauses;

    /** A pipeline that sets a timeout and forgets to wait would take every deploy for a success. */
    static void check(ApiCommand command, boolean wait, boolean dryRun) {
        var given = command.spec.commandLine().getParseResult();
        command.require(
                wait || !(given.hasMatchedOption("--timeout") || given.hasMatchedOption("--through-pauses")),
                "--timeout and --through-pauses need --wait.");
        command.require(!(wait && dryRun), "A dry run has nothing to wait for. Leave out --wait or --dry-run.");
    }

    Waiter.Terms hopingFor(Outcome.Kind hoped) {
        return new Waiter.Terms(hoped, timeout, throughPauses);
    }

    static final class Time implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            try {
                Duration time = Duration.parse("PT" + text);
                if (!time.isNegative()) {
                    return time;
                }
            } catch (DateTimeParseException unreadable) {
                // Refused below.
            }
            throw new TypeConversionException("'" + text + "' is not a time with its unit, such as 90s or 1h30m");
        }
    }
}
