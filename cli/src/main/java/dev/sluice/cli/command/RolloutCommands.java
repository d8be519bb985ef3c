package dev.sluice.cli.command;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.Rollout;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.api.ServiceName;
import dev.sluice.cli.progress.Outcome.Kind;
import dev.sluice.cli.progress.Waiter;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.view.Advice;
import dev.sluice.cli.view.RolloutView;
import dev.sluice.cli.view.Tables;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** {@code sluice rollout}. */
@Command(
        name = "rollout",
        synopsisSubcommandLabel = "COMMAND",
        description = "Follows and steers a service's rollouts.",
        subcommands = {
            RolloutCommands.Status.class,
            RolloutCommands.History.class,
            RolloutCommands.Pause.class,
            RolloutCommands.Resume.class,
            RolloutCommands.Promote.class,
            RolloutCommands.Abort.class,
            RolloutCommands.Retry.class,
            RolloutCommands.Undo.class
        })
public final class RolloutCommands {
    @Command(name = "status", description = "Follows the rollout, and exits with its outcome.")
    static final class Status extends ServiceCommand {
        @Mixin
        Patience patience = new Patience();

        @Mixin
        Output output = new Output();

        @Override
        int run(AdminApi api, Service service) throws InterruptedException {
            var result = new Waiter(api, output.words(), patience.hopingFor(Kind.READY)).await(List.of(service));
            output.data(result.services().get(0).json());
            return result.exitCode();
        }
    }

    @Command(name = "history", description = "Lists the last 20 rollouts, and how each ended.")
    static final class History extends ServiceCommand {
        @Mixin
        Output output = new Output();

        @Override
        int run(AdminApi api, Service service) {
            JsonNode list = api.rollouts(service.name());
            output.either(
                    list,
                    () -> list.path("items").isEmpty()
                            ? List.of(Line.of(service.name() + " has had no rollout. Its first revision needed none."))
                            : Tables.rollouts(AdminApi.items(list)));
            return 0;
        }
    }

    /** Sends the command that it is named for. */
    abstract static class Steer extends ServiceCommand {
        @Option(names = "--dry-run", description = "Show what would come of it. Change nothing.")
        boolean dryRun;

        @Mixin
        Output output = new Output();

        @Override
        final int run(AdminApi api, Service service) throws InterruptedException {
            check();
            JsonNode after = api.steer(service.name(), spec.name(), target(), dryRun);
            Rollout rollout = Rollout.newestOf(after);
            if (rollout.exists()) {
                output.words().print(RolloutView.of(rollout));
            } else {
                output.words().print(service.name() + " has had no rollout, and there is nothing to do.");
            }
            if (dryRun) {
                output.words().print("Nothing was changed (dry run).");
            }
            int exitCode = dryRun ? 0 : afterwards(api, service);
            output.data(after);
            return exitCode;
        }

        void check() {}

        @Nullable
        String target() {
            return null;
        }

        /** Returns the exit code. */
        abstract int afterwards(AdminApi api, Service service) throws InterruptedException;
    }

    /** A command that sets traffic moving, and so can be waited for. */
    abstract static class Move extends Steer {
        private final Kind hoped;

        @Option(names = "--wait", description = "Follow it, and exit with the outcome.")
        boolean wait;

        @Mixin
        Patience patience = new Patience();

        Move(Kind hoped) {
            this.hoped = hoped;
        }

        @Override
        final void check() {

            Patience.check(this, wait, dryRun);
        }

        @Override
        final int afterwards(AdminApi api, Service service) throws InterruptedException {
            return wait
                    ? new Waiter(api, output.words(), patience.hopingFor(hoped))
                            .await(List.of(service))
                            .exitCode()
                    : 0;
        }
    }

    @Command(name = "pause", description = "Keeps traffic as it is. A canary is still judged.")
    static final class Pause extends Steer {
        @Override
        int afterwards(AdminApi api, Service service) {
            output.words()
                    .print(Advice.line(
                            "To go on", "rollout resume " + service.name().asArguments()));
            return 0;
        }
    }

    @Command(name = "resume", description = "Goes on after a pause or a halt, or approves a step.")
    static final class Resume extends Move {
        Resume() {
            super(Kind.READY);
        }
    }

    @Command(name = "promote", description = "Ends the canary's trial. Traffic still follows ready pods.")
    static final class Promote extends Move {
        Promote() {
            super(Kind.READY);
        }
    }

    @Command(name = "abort", description = "Rolls the running rollout back.")
    static final class Abort extends Move {
        Abort() {
            super(Kind.ROLLED_BACK);
        }
    }

    @Command(name = "retry", description = "Follows the spec again after a rollback, an abort or an undo.")
    static final class Retry extends Move {
        Retry() {
            super(Kind.READY);
        }
    }

    @Command(name = "undo", description = "Sends all traffic to an earlier revision, and leaves the spec as it is.")
    static final class Undo extends Move {
        @Option(names = "--to", paramLabel = "REVISION", description = "Default: the previous one.")
        @Nullable
        String to;

        Undo() {
            super(Kind.UNDONE);
        }

        @Override
        @Nullable
        String target() {
            return to == null ? null : ServiceName.checked("revision", to);
        }
    }
}
