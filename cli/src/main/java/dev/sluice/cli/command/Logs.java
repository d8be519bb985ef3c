package dev.sluice.cli.command;

import static java.util.Objects.requireNonNull;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.api.ServiceName;
import dev.sluice.cli.progress.Contact;
import dev.sluice.cli.progress.PodLog;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Tone;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code sluice logs}. */
@Command(name = "logs", description = "Prints what a service's pods wrote, each line after its pod's name.")
public final class Logs extends ServiceCommand {
    private static final int MOST_LINES = 10_000;

    private final Map<String, PodLog> logs = new LinkedHashMap<>();

    @Option(
            names = {"-f", "--follow"},
            description = "Go on until Ctrl-C, also with pods that start later.")
    boolean follow;

    @Option(names = "--tail", paramLabel = "LINES", description = "How many of each pod's last lines. Default: 100.")
    int tail = 100;

    @Option(names = "--revision", paramLabel = "NAME", description = "Only this revision's pods.")
    @Nullable
    String revision;

    @Option(names = "--pod", paramLabel = "NAME", description = "Only this pod, and without its name.")
    @Nullable
    String pod;

    @Option(
            names = {"-c", "--container"},
            paramLabel = "NAME",
            description = "Default: the one that takes requests.")
    String container = "";

    @Override
    int run(AdminApi api, Service service) throws InterruptedException {
        require(tail >= 1 && tail <= MOST_LINES, "--tail must be from 1 to " + MOST_LINES + ".");
        require(pod == null || revision == null, "Give --pod or --revision, not both.");
        ServiceName owner = service.name();
        if (revision != null) {
            api.revision(owner, revision); // A misspelt name would wait for ever.
        }
        if (pod != null) {
            logs.put(pod, new PodLog(api, owner, ServiceName.checked("pod", pod), container, tail, new Line()));
        }
        look(api, owner, tail);
        if (logs.isEmpty() && pod == null) {
            shell().err()
                    .print(owner + " has no " + (revision == null ? "pod" : "pod of " + revision) + " now"
                            + (follow ? ". Waiting for one." : ", and a log goes with its pod. -f waits for one."));
        }
        var contact = new Contact(shell().err());
        while (follow && !out().isClosed() && (pod == null || !logs.isEmpty())) {
            Contact.pause();
            contact.attempt(() -> look(api, owner, MOST_LINES));
        }
        logs.values().forEach(log -> out().print(log.rest()));
        return logs.values().stream().anyMatch(PodLog::isUnreadable) ? 1 : 0;
    }

    /** A pod that has left the list is read until it has nothing more, so that its last words are not missed. */
    private void look(AdminApi api, ServiceName owner, int linesOfNewPods) {
        List<String> listed = AdminApi.items(api.pods(owner)).stream()
                .filter(each ->
                        revision == null || each.path("revision").asString("").equals(revision))
                .map(each -> each.path("name").asString(""))
                .filter(each -> pod == null || each.equals(pod))
                .toList();
        for (String each : listed) {
            Line label = Line.of(Tone.FAINT, each.replace("-deployment-", "/") + "  ");
            logs.computeIfAbsent(each, unused -> new PodLog(api, owner, each, container, linesOfNewPods, label));
        }
        for (String each : List.copyOf(logs.keySet())) {
            PodLog log = requireNonNull(logs.get(each));
            if (!log.read(out(), shell().err(), each.equals(pod)) && !log.isUnreadable() && !listed.contains(each)) {
                out().print(log.rest());
                logs.remove(each);
            }
        }
    }
}
