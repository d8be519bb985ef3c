package dev.sluice.cli;

import dev.sluice.cli.terminal.Terminal;
import java.io.InputStream;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;

/** What a command gets from whoever runs it. */
public record Shell(Map<String, String> environment, InputStream in, Terminal out, Terminal err) {
    public static Shell of(CommandSpec command) {
        return ((Sluice) command.root().userObject()).shell();
    }

    /** Empty if it is not set. */
    public String variable(String name) {
        return environment.getOrDefault(name, "").strip();
    }
}
