package dev.sluice.cli.command;

import dev.sluice.cli.Failure;
import dev.sluice.cli.Shell;
import dev.sluice.cli.terminal.Format;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Terminal;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

/** Whether a command answers people or a program. */
@SuppressWarnings("NullAway.Init") // picocli sets the annotated fields.
final class Output {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "json or yaml.")
    @Nullable
    Format format;

    @Spec(Spec.Target.MIXEE)
    CommandSpec spec;

    boolean isData() {
        return format != null;
    }

    /** Where words go, which is out of the data's way. */
    Terminal words() {
        return isData() ? Shell.of(spec).err() : Shell.of(spec).out();
    }

    /** Prints nothing unless data was asked for. */
    void data(JsonNode value) {
        if (format != null) {
            Terminal out = Shell.of(spec).out();
            out.print(format.write(value));
            if (out.isClosed()) {
                throw new Failure("the output was cut short: its reader has gone, or its disk is full.");
            }
        }
    }

    void either(JsonNode value, Supplier<List<Line>> lines) {
        if (isData()) {
            data(value);
        } else {
            words().print(lines.get());
        }
    }
}
