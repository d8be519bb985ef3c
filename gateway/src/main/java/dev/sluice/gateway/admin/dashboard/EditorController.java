package dev.sluice.gateway.admin.dashboard;

import dev.sluice.contract.access.Grant;
import dev.sluice.gateway.admin.access.Caller;
import dev.sluice.gateway.admin.dashboard.api.Api;
import dev.sluice.gateway.admin.dashboard.api.Refused;
import dev.sluice.gateway.admin.dashboard.view.Editor;
import dev.sluice.gateway.admin.dashboard.view.Manifests;
import dev.sluice.gateway.admin.dashboard.view.Page;
import dev.sluice.gateway.admin.dashboard.view.ServiceView;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Deploys or edits manifests. Every text is first put through the API's dry run. */
@RestController
class EditorController {
    private static final String DEPLOY = "/ui/deploy";
    private static final String EDIT = ServiceView.PATH + "/manifest";
    private static final int MOST_COMPARED = 5;
    private static final String BLANK = """
            apiVersion: serving.knative.dev/v1
            kind: Service
            metadata:
              name: hello
              namespace: %s
            spec:
              template:
                spec:
                  containers:
                    - image: example.com/hello:1
            """;

    private final Api api;

    /** Applies the posted text, or only tries to, and gives the services as they would then be. */
    private interface Applier {
        Mono<List<JsonNode>> apply(Form form, boolean dryRun);
    }

    EditorController(Api api) {
        this.api = api;
    }

    @GetMapping(DEPLOY)
    Mono<Void> blank(ServerWebExchange exchange, Caller caller) {
        String manifest = BLANK.formatted(
                caller.mayRead("default") ? "default" : caller.namespaces().get(0));
        Page page = caller.role() == Grant.Level.DEPLOYER
                ? new Page("Deploy", "editor", new Editor(null, manifest, "", true))
                : Page.of(new Refused(403, "Your token is a viewer's, and deploying needs a deployer's."));
        return Html.window(exchange, page, caller, false);
    }

    @GetMapping(EDIT)
    Mono<Void> stored(
            ServerWebExchange exchange, Caller caller, @PathVariable String namespace, @PathVariable String name) {
        Api.Calls calls = api.about(namespace, name, caller);
        return LivePages.orProblem(() -> Mono.zip(ServiceView.read(calls, caller), calls.resource())
                        .map(read -> new Page(
                                read.getT1().title("Manifest of "),
                                "editor",
                                new Editor(
                                        read.getT1(),
                                        Manifests.of(read.getT2()),
                                        read.getT2()
                                                .at("/metadata/resourceVersion")
                                                .asString(),
                                        read.getT1().mayDeploy()))))
                .flatMap(page -> Html.window(exchange, page, caller, false));
    }

    @PostMapping(DEPLOY)
    Mono<Void> deploy(ServerWebExchange exchange, Caller caller) {
        return act(exchange, caller, (form, dryRun) -> api.apply(caller, form.get("manifest"), dryRun));
    }

    @PostMapping(EDIT)
    Mono<Void> edit(
            ServerWebExchange exchange, Caller caller, @PathVariable String namespace, @PathVariable String name) {
        return act(
                exchange,
                caller,
                (form, dryRun) -> api.about(namespace, name, caller)
                        .replace(form.get("manifest"), form.get("version"), dryRun)
                        .map(List::of));
    }

    /** The form's {@code step} is {@code ask} to be asked for confirmation, {@code apply} to give it, or else a check. */
    private Mono<Void> act(ServerWebExchange exchange, Caller caller, Applier applier) {
        return Form.of(exchange)
                .flatMap(form -> form.get("step").equals("apply")
                        ? applier.apply(form, false)
                                .flatMap(applied -> Html.tell(exchange, "HX-Redirect", pageOf(applied)))
                        : applier.apply(form, true)
                                .flatMap(tried ->
                                        check(caller, tried, form.get("step").equals("ask")))
                                .flatMap(check -> Html.send(exchange, 200, Html.of("check", check))))
                .onErrorResume(
                        Refused.class,
                        refusal -> Html.send(
                                exchange,
                                refusal.status() == 403 ? 403 : 422,
                                Html.of("check", Editor.Check.refused(refusal))));
    }

    private Mono<Editor.Check> check(Caller caller, List<JsonNode> tried, boolean asking) {
        return Flux.fromIterable(tried)
                .take(MOST_COMPARED)
                .concatMap(after -> api.about(Editor.idOf(after), caller)
                        .resource()
                        .onErrorReturn(Refused::isNotFound, MissingNode.getInstance())
                        .map(before -> Editor.Change.between(before, after)))
                .collectList()
                .map(changes -> new Editor.Check(changes, tried.size() - changes.size(), null, asking));
    }

    private static String pageOf(List<JsonNode> applied) {
        return applied.size() == 1 ? ServiceView.link(Editor.idOf(applied.get(0))) : "/ui/";
    }
}
