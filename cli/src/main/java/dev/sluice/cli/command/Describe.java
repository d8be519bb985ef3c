package dev.sluice.cli.command;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.api.ServiceName;
import dev.sluice.cli.progress.Contact;
import dev.sluice.cli.progress.Story;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.view.Advice;
import dev.sluice.cli.view.Overview;
import dev.sluice.cli.view.Snapshot;
import dev.sluice.cli.view.Tables;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code sluice describe}. */
@Command(name = "describe", description = "Shows a service's traffic, rollout, pods and last events.")
public final class Describe extends ServiceCommand {
    private static final int LAST_EVENTS = 10;

    @Option(
            names = {"-w", "--watch"},
            description = "Keep it up to date until Ctrl-C.")
    boolean watch;

    @Mixin
    Output output = new Output();

    @Override
    int run(AdminApi api, Service service) throws InterruptedException {
        require(!(watch && output.isData()), "--watch is for people. Programs can watch the REST API.");
        if (watch) {
            watch(api, service.name());
            return 0;
        }
        Snapshot snapshot = Snapshot.of(api, service);
        var pods = Snapshot.Part.of(() -> api.pods(service.name()));
        List<JsonNode> events = AdminApi.items(api.events(service.name()));
        ObjectNode data = snapshot.json();
        data.putArray("pods").addAll(pods.items());
        data.putArray("events").addAll(events);
        output.either(data, () -> {
            List<Line> lines = page(snapshot, pods);
            lines.add(new Line());
            lines.addAll(Tables.events(events.subList(Math.max(0, events.size() - LAST_EVENTS), events.size())));
            return lines;
        });
        return 0;
    }

    private void watch(AdminApi api, ServiceName service) throws InterruptedException {
        var contact = new Contact(out());
        var story = new Story(api, out());
        while (!out().isClosed()) {
            contact.attempt(() -> {
                Service now = api.service(service);
                story.goOn(now);
                story.sayWhatItWaitsFor(now);
                if (out().hasPanel()) {
                    List<Line> panel = page(Snapshot.of(api, now), Snapshot.Part.of(() -> api.pods(service)));
                    panel.add(0, new Line());
                    out().show(panel);
                }
            });
            Contact.pause();
        }
    }

    private static List<Line> page(Snapshot snapshot, Snapshot.Part pods) {
        List<Line> lines = new ArrayList<>(Overview.of(snapshot));
        lines.addAll(Advice.on(snapshot.service(), snapshot.rollout()));
        if (!pods.items().isEmpty()) {
            lines.add(new Line());
            lines.addAll(Tables.pods(pods.items()));
        }
        return lines;
    }
}
