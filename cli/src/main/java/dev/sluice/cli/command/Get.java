package dev.sluice.cli.command;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.view.Tables;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code sluice get}. */
@Command(name = "get", description = "Lists services, or one service's revisions, pods or events.")
public final class Get extends ApiCommand {
    private static final Set<String> SERVICES = Set.of("services", "service", "ksvc", "svc");

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "KIND",
            completionCandidates = Kinds.class,
            description = "One of ${COMPLETION-CANDIDATES}. It can be left out for services.")
    String kind = "services";

    @Parameters(index = "1", arity = "0..1", paramLabel = "SERVICE", description = "Its name.")
    @Nullable
    String name;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "The services of every namespace.")
    boolean everywhere;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "LABELS",
            description = "Only services with these labels, such as team=shop,tier!=web.")
    String selector = "";

    @Mixin
    Output output = new Output();

    @Override
    int run(AdminApi api) {
        if (SERVICES.contains(kind) && name == null) {
            listServices(api);
            return 0;
        }
        require(!everywhere && selector.isEmpty(), "-A and -l are for the list of services.");
        switch (kind) {
            case "revisions", "revision", "rev" -> {
                Service service = owner(api);
                list(api.revisions(service.name()), items -> Tables.revisions(service, items));
            }
            case "pods", "pod", "po" -> list(api.pods(owner(api).name()), Tables::pods);
            case "events", "event", "ev" -> list(api.events(owner(api).name()), Tables::events);
            default -> {
                require(
                        name == null || SERVICES.contains(kind),
                        "KIND is one of " + String.join(", ", new Kinds()) + ".");
                Service service = api.service(named(name == null ? kind : name));
                Table table = Tables.forServices(false);
                Tables.addService(table, service, false);
                output.either(service.json(), table::lines);
            }
        }
        return 0;
    }

    private Service owner(AdminApi api) {
        require(name != null, "Name the service: sluice get " + kind + " SERVICE");
        return api.service(named(String.valueOf(name)));
    }

    private void list(JsonNode list, Function<List<JsonNode>, List<Line>> table) {
        if (list.path("items").isEmpty() && !output.isData()) {
            shell().err().print(name + " has no " + kind + " now. `sluice explain " + name + "` says why.");
        } else {
            output.either(list, () -> table.apply(AdminApi.items(list)));
        }
    }

    private void listServices(AdminApi api) {
        String scope = everywhere ? null : namespace();
        if (output.isData()) {
            List<JsonNode> all = new ArrayList<>();
            api.services(scope, selector, all::add);
            output.data(AdminApi.listOf(all));
            return;
        }
        Table table = Tables.forServices(everywhere);
        api.services(scope, selector, json -> Tables.addService(table, new Service(json), everywhere));
        List<Line> lines = table.lines();
        if (lines.size() > 1) {
            out().print(lines);
        } else if (!selector.isEmpty()) {
            shell().err().print("No service has the labels " + selector + ".");
        } else {
            String where = everywhere ? "" : " in the namespace " + scope + ". -A looks in all";
            shell().err().print("There is no service" + where + ". `sluice apply -f FILE` makes one.");
        }
    }

    static final class Kinds implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return List.of("services", "revisions", "pods", "events").iterator();
        }
    }
}
