package dev.sluice.cli.command;

import dev.sluice.cli.Shell;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code sluice completion}. */
@Command(name = "completion", description = "Prints a script that completes commands: source <(sluice completion)")
@SuppressWarnings("NullAway.Init") // picocli sets the annotated fields.
public final class Completion implements Runnable {
    @Parameters(arity = "0..1", paramLabel = "SHELL", description = "bash or zsh. One script serves both.")
    Dialect dialect = Dialect.BASH;

    @Spec
    CommandSpec spec;

    enum Dialect {
        BASH,
        ZSH
    }

    @Override
    public void run() {
        Shell.of(spec).out().print(AutoComplete.bash("sluice", spec.root().commandLine()));
    }
}
