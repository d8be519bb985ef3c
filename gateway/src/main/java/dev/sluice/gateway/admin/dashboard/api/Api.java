package dev.sluice.gateway.admin.dashboard.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.link.Links;
import dev.sluice.gateway.admin.access.Caller;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The public REST API, typed. The dashboard knows nothing that a person with the same token couldn't ask for. */
@Component
public final class Api {
    /** A page lists no more of a service's revisions, events or decisions than this. */
    public static final int MOST_LISTED = 100;

    private static final String SERVICE = "/api/v1/namespaces/{namespace}/services/{name}";
    private static final JsonMapper JSON = JsonMapper.shared();

    private final Line rollout;
    private final Line autoscaler;

    private record Items<T>(List<T> items) {}

    /** {@code http} is the admin door's own client. */
    Api(Links links, HttpClient http) {
        this.rollout = new Line("rollout", links, http);
        this.autoscaler = new Line("autoscaler", links, http);
    }

    public Mono<Summary.Ranking> rank(
            Caller caller, String search, String states, String failing, long skip, int limit) {
        String uri = "/api/v1/summary?search={1}&state={2}&failing={3}&skip={4}&limit={5}";
        return rollout.get(caller, uri, search, states, failing, skip, limit).map(as(Summary.Ranking.class));
    }

    public Mono<Traffic> traffic(Caller caller) {
        return autoscaler.get(caller, "/api/v1/activity").map(as(Traffic.class));
    }

    public Mono<List<JsonNode>> apply(Caller caller, String manifests, boolean dryRun) {
        return rollout.write(caller, HttpMethod.POST, manifests, "", "/api/v1/apply?dryRun=" + dryRun)
                .map(items(JsonNode.class));
    }

    public Calls about(String namespace, String name, Caller caller) {
        return about(new ServiceId(namespace, name), caller);
    }

    public Calls about(ServiceId service, Caller caller) {
        return new Calls(service, caller);
    }

    /** One person's calls about one service. */
    public final class Calls {
        private final ServiceId service;
        private final Caller caller;

        private Calls(ServiceId service, Caller caller) {
            this.service = service;
            this.caller = caller;
        }

        public Mono<JsonNode> resource() {
            return get(rollout, "").map(as(JsonNode.class));
        }

        public Mono<Summary> summary() {
            return get(rollout, "/summary").map(as(Summary.class));
        }

        /** Newest first. */
        public Mono<List<Rollout>> rollouts() {
            return get(rollout, "/rollouts").map(items(Rollout.class));
        }

        /** Newest first. */
        public Mono<List<Revision>> revisions() {
            return get(rollout, "/revisions?limit=" + MOST_LISTED).map(items(Revision.class));
        }

        public Mono<Revision> revision(String name) {
            return get(rollout, "/revisions/{revision}", name).map(as(Revision.class));
        }

        public Mono<List<Event>> events() {
            return get(rollout, "/events").map(items(Event.class));
        }

        public Mono<Traffic> traffic() {
            return get(autoscaler, "/scaling/activity").map(as(Traffic.class));
        }

        public Mono<List<Decision>> decisions() {
            return autoscaled("/scaling").map(items(Decision.class));
        }

        public Mono<List<Decision>> pastDecisions() {
            return autoscaled("/scaling/decisions?limit=" + MOST_LISTED).map(items(Decision.class));
        }

        public Mono<History> history(String range) {
            return get(autoscaler, "/scaling/history?range={range}", range).map(as(History.class));
        }

        public Mono<List<Pod>> pods() {
            return autoscaled("/pods").map(items(Pod.class));
        }

        public Mono<JsonNode> replace(String manifest, String version, boolean dryRun) {
            return write(rollout, HttpMethod.PUT, manifest, version, "?dryRun=" + dryRun)
                    .map(as(JsonNode.class));
        }

        public Mono<Void> steer(String command) {
            return write(rollout, HttpMethod.POST, "", "", "/rollouts/{command}", command)
                    .then();
        }

        public Mono<Void> undo(String revision) {
            return write(rollout, HttpMethod.POST, "", "", "/rollouts/undo?to={revision}", revision)
                    .then();
        }

        public Mono<Void> overrideScale(String revision, Map<String, Object> bounds) {
            String body = JSON.writeValueAsString(bounds);
            return write(rollout, HttpMethod.PUT, body, "", "/revisions/{revision}/scale", revision)
                    .then();
        }

        public Mono<Void> liftOverride(String revision) {
            return write(rollout, HttpMethod.DELETE, "", "", "/revisions/{revision}/scale", revision)
                    .then();
        }

        public Mono<Void> replacePod(String pod) {
            return write(autoscaler, HttpMethod.DELETE, "", "", "/pods/{pod}", pod)
                    .then();
        }

        /** The autoscaler hears of a new service a moment after it is made. Only the rollout service can say that there is none. */
        private Mono<byte[]> autoscaled(String below) {
            return get(autoscaler, below).onErrorReturn(Refused::isNotFound, "{\"items\": []}".getBytes(UTF_8));
        }

        private Mono<byte[]> get(Line line, String below, String... variables) {
            return line.get(caller, SERVICE + below, with(variables));
        }

        private Mono<byte[]> write(
                Line line, HttpMethod method, String body, String version, String below, String... variables) {
            return line.write(caller, method, body, version, SERVICE + below, with(variables));
        }

        private Object[] with(String... variables) {
            return Stream.concat(Stream.of(service.namespace(), service.name()), Stream.of(variables))
                    .toArray();
        }
    }

    private static <T> Function<byte[], T> as(Class<T> type) {
        return json -> JSON.readValue(json, type);
    }

    private static <T> Function<byte[], List<T>> items(Class<T> type) {
        JavaType list = JSON.getTypeFactory().constructParametricType(Items.class, type);
        return json -> JSON.<Items<T>>readValue(json, list).items();
    }
}
