package dev.sluice.cli.progress;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.Rollout;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.progress.Outcome.Kind;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.cli.terminal.Tone;
import dev.sluice.cli.view.Advice;
import dev.sluice.cli.view.Overview;
import dev.sluice.cli.view.Snapshot;
import dev.sluice.cli.view.Tables;
import dev.sluice.cli.view.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.MissingNode;

/**
 * Follows changes to their outcomes. Each look reads the whole present state, so one that fails costs only time, and
 * there is no stream to resume.
 */
public final class Waiter {
    private final AdminApi api;
    private final Terminal terminal;
    private final Terms terms;

    /**
     * How to wait.
     *
     * @param hoped what the command set out to reach, which for an abort is a rollback
     * @param throughPauses go on waiting while a person is asked
     */
    public record Terms(Kind hoped, Duration timeout, boolean throughPauses) {}

    /** The exit code, and the services as they were last seen. */
    public record Result(int exitCode, List<Service> services) {}

    public Waiter(AdminApi api, Terminal terminal, Terms terms) {
        this.api = api;
        this.terminal = terminal;
        this.terms = terms;
    }

    public Result await(List<Service> applied) throws InterruptedException {
        List<Change> changes = applied.stream().map(Change::new).toList();
        var contact = new Contact(terminal);
        long began = System.nanoTime();
        while (true) {
            contact.attempt(() -> {
                open(changes).forEach(Change::look);
                show(open(changes));
            });
            if (open(changes).isEmpty()
                    || Duration.ofNanos(System.nanoTime() - began).compareTo(terms.timeout) >= 0) {
                break;
            }
            Contact.pause();
        }
        open(changes).forEach(change -> change.giveUp(contact.trouble()));
        int exitCode = changes.stream()
                .map(Change::kind)
                .filter(kind -> kind != terms.hoped)
                .max(Comparator.naturalOrder())
                // An abort or an undo that ends with the spec being followed was overruled by someone's retry.
                .map(kind -> kind == Kind.READY ? Kind.SUPERSEDED : kind)
                .map(Kind::exitCode)
                .orElse(0);
        return new Result(exitCode, changes.stream().map(change -> change.now).toList());
    }

    private static List<Change> open(List<Change> changes) {
        return changes.stream().filter(change -> change.outcome == null).toList();
    }

    private void show(List<Change> open) {
        if (!terminal.hasPanel() || open.isEmpty()) {
            return;
        }
        List<Line> panel = new ArrayList<>(List.of(new Line()));
        if (open.size() == 1) {
            Change only = open.get(0);
            panel.addAll(Overview.of(Snapshot.of(api, only.now, only.rollout)));
        } else {
            var table = Tables.forServices(false);
            open.forEach(change -> Tables.addService(table, change.now, false));
            panel.addAll(table.lines());
        }
        terminal.show(panel);
    }

    private final class Change {
        private final Service applied;
        private final Story story = new Story(api, terminal);
        private Service now;
        private Rollout rollout = new Rollout(MissingNode.getInstance());
        private @Nullable Outcome outcome;

        Change(Service applied) {
            this.applied = applied;
            this.now = applied;
        }

        void look() {
            Sighting seen = Sighting.of(api, applied);
            now = seen.service();
            rollout = seen.rollout();
            Optional<Outcome> reached = seen.outcome().filter(it -> it.kind() != Kind.PAUSED || !terms.throughPauses);
            // What was over before the first look has no story to tell.
            if (reached.isEmpty() || story.hasBegun()) {
                story.goOn(now);
            }
            reached.ifPresentOrElse(it -> end(it, Advice.on(now, rollout)), () -> story.sayWhatItWaitsFor(now));
        }

        void giveUp(String trouble) {
            String why = trouble.isEmpty() ? now.ready().explanation() : "Its state is unknown: " + trouble;
            end(
                    new Outcome(Kind.UNFINISHED, why),
                    List.of(Advice.line(
                            "Sluice goes on with it. To follow",
                            "rollout status " + applied.name().asArguments())));
        }

        Kind kind() {
            return outcome == null ? Kind.UNFINISHED : outcome.kind();
        }

        private void end(Outcome reached, List<Line> advice) {
            outcome = reached;
            Kind kind = reached.kind();
            Tone tone = kind == terms.hoped ? Tone.GOOD : kind.compareTo(Kind.ROLLED_BACK) < 0 ? Tone.WARY : Tone.BAD;
            Line line = Line.of(tone, applied.name() + " " + kind.words());
            terminal.show(List.of());
            terminal.print(
                    kind == Kind.READY
                            ? line.add(" at " + now.url())
                            : line.add(". ").hang().add(reached.reason()));
            if (kind != Kind.SUPERSEDED && !now.traffic().isEmpty()) {
                terminal.print(Line.of(Tone.FAINT, "  Traffic: ").add(Words.shares(now.traffic())));
            }
            if (kind != Kind.SUPERSEDED) {
                terminal.print(advice);
            }
        }
    }
}
