package dev.sluice.cli.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.cli.Failure;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The public REST API. Every call throws {@link ApiFailure}, and a list is an object with {@code items}. */
public final class AdminApi {
    private static final byte[] NOTHING = {};

    private final Door door;

    /**
     * A part of a log.
     *
     * @param position what to ask for next
     * @param gap the log had dropped lines that come before this part
     */
    public record LogPage(String text, String position, boolean gap) {}

    public AdminApi(Endpoint endpoint) {
        this.door = new Door(endpoint);
    }

    public static ObjectNode listOf(List<JsonNode> items) {
        ObjectNode list =
                JsonNodeFactory.instance.objectNode().put("apiVersion", "v1").put("kind", "List");
        list.putArray("items").addAll(items);
        return list;
    }

    public static List<JsonNode> items(JsonNode list) {
        return list.path("items").valueStream().toList();
    }

    /** Throws a plain {@link Failure} that names the file, if the file is at fault. */
    public List<Service> apply(Manifest manifest, String namespace, boolean dryRun) {
        String path = "/apply?namespace=" + Door.escape(namespace) + "&dryRun=" + dryRun;
        try {
            return items(door.json("POST", path, manifest.content())).stream()
                    .map(Service::new)
                    .toList();
        } catch (ApiFailure e) {
            if (!e.isAboutContent()) {
                throw e;
            }
            throw new Failure(
                    manifest
                            + (dryRun ? " is refused:\n" : " was not applied:\n")
                            + e.explanation().indent(2).stripTrailing(),
                    e);
        }
    }

    public Optional<Service> find(ServiceName name) {
        try {
            return Optional.of(new Service(door.get(name.path())));
        } catch (ApiFailure e) {
            if (e.isAbsence()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    public Service service(ServiceName name) {
        return find(name)
                .orElseThrow(() -> new Failure("there is no service %s in the namespace %s. `sluice get -A` lists all."
                        .formatted(name.name(), name.namespace())));
    }

    /** One at a time, so that a caller needn't keep thousands. With no namespace, those of all. */
    public void services(@Nullable String namespace, String selector, Consumer<JsonNode> each) {
        String scope = namespace == null ? "" : "/namespaces/" + Door.escape(namespace);
        pages(scope + "/services?labelSelector=" + Door.escape(selector) + "&limit=1000", each);
    }

    public JsonNode revisions(ServiceName name) {
        ObjectNode list = listOf(List.of());
        ArrayNode items = list.withArrayProperty("items");
        pages(name.path() + "/revisions?limit=1000", items::add);
        return list;
    }

    public JsonNode revision(ServiceName name, String revision) {
        return door.get(name.path() + "/revisions/" + ServiceName.checked("revision", revision));
    }

    public JsonNode pods(ServiceName name) {
        return door.get(name.path() + "/pods");
    }

    public JsonNode events(ServiceName name) {
        return door.get(name.path() + "/events");
    }

    public JsonNode rollouts(ServiceName name) {
        return door.get(name.path() + "/rollouts");
    }

    public JsonNode scaling(ServiceName name) {
        return door.get(name.path() + "/scaling");
    }

    public JsonNode decisions(ServiceName name, int limit) {
        return door.get(name.path() + "/scaling/decisions?limit=" + limit);
    }

    public void delete(ServiceName name, boolean dryRun) {
        door.json("DELETE", name.path() + "?dryRun=" + dryRun, NOTHING);
    }

    /** Answers with the rollouts. Only an undo goes {@code to} a revision. */
    public JsonNode steer(ServiceName name, String command, @Nullable String to, boolean dryRun) {
        String query = "?dryRun=" + dryRun + (to == null ? "" : "&to=" + Door.escape(to));
        try {
            return door.json("POST", name.path() + "/rollouts/" + command + query, NOTHING);
        } catch (ApiFailure e) {
            throw new Failure(e.explanation().replace("?to=", "--to "), e);
        }
    }

    /** Answers with the revision. No bounds lift the override. */
    public JsonNode scale(ServiceName name, String revision, JsonNode bounds, boolean dryRun) {
        String path = name.path() + "/revisions/" + Door.escape(revision) + "/scale?dryRun=" + dryRun;
        return bounds.isEmpty()
                ? door.json("DELETE", path, NOTHING)
                : door.json("PUT", path, bounds.toString().getBytes(UTF_8));
    }

    /** What follows {@code position}, or with an empty one the last lines. */
    public LogPage logs(ServiceName name, String pod, String container, int lines, String position) {
        String path = name.path() + "/pods/" + Door.escape(pod) + "/logs?container=" + Door.escape(container)
                + "&tailLines=" + lines + "&after=" + Door.escape(position);
        Door.Answer answer = door.call("GET", path, NOTHING);
        return new LogPage(
                answer.body(),
                requireNonNullElse(answer.headers().apply("Sluice-Log-Position"), ""),
                answer.headers().apply("Sluice-Log-Gap") != null);
    }

    private void pages(String path, Consumer<JsonNode> each) {
        String next = "";
        do {
            JsonNode page = door.get(next.isEmpty() ? path : path + "&continue=" + Door.escape(next));
            page.path("items").forEach(each);
            next = page.at("/metadata/continue").asString("");
        } while (!next.isEmpty());
    }
}
