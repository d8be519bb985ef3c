package dev.sluice.rollout.api;

import dev.sluice.contract.knative.ObjectOrder;
import dev.sluice.contract.knative.RevisionOrder;
import dev.sluice.contract.knative.Ruling;
import dev.sluice.rollout.catalog.Catalog;
import dev.sluice.rollout.catalog.Registrar;
import dev.sluice.rollout.catalog.Request;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.manifest.Managers;
import dev.sluice.rollout.manifest.ObjectReader;
import dev.sluice.rollout.service.Editor;
import dev.sluice.rollout.service.ObjectDoor;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.settings.Policies;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Where the gateway brings Kubernetes objects, to be judged and stored as a REST call's manifest is. */
@RestController
class ObjectsController {
    static final Request BY_THE_GATEWAY = request("gateway", false);

    private final Catalog catalog;
    private final Registrar registrar;
    private final ObjectReader reader;
    private final Views views;

    ObjectsController(Catalog catalog, Registrar registrar, Policies policies) {
        this.catalog = catalog;
        this.registrar = registrar;
        this.reader = new ObjectReader(policies.reader());
        this.views = new Views(policies.hosts());
    }

    @PostMapping(ObjectOrder.REVIEW)
    Mono<Ruling> review(@RequestBody ObjectOrder order) {
        return ruling(() -> submit(order, true)
                .map(service -> Ruling.accepted(
                        MirrorsController.plain(views.service(service).spec()))));
    }

    @PostMapping(ObjectOrder.REVIEW_ROUTE)
    Mono<Ruling> reviewRoute(@RequestBody ObjectOrder order) {
        return ruling(() -> {
            List<Views.TargetView> traffic = Views.targets(reader.readRoute(order.service(), order.object()));
            return Mono.just(Ruling.accepted(MirrorsController.plain(Map.of("traffic", traffic))));
        });
    }

    @PostMapping(ObjectOrder.APPLY)
    Mono<Ruling> apply(@RequestBody ObjectOrder order) {
        return ruling(() -> submit(order, false).thenReturn(Ruling.ACCEPTED));
    }

    @PostMapping(ObjectOrder.Deletion.PATH)
    Mono<Ruling> delete(@RequestBody ObjectOrder.Deletion order) {
        return ruling(() -> registrar
                .delete(
                        order.service(),
                        BY_THE_GATEWAY,
                        service -> Managers.requireObject(
                                service.id(), service.definition().manager(), order.uid()))
                .thenReturn(Ruling.ACCEPTED));
    }

    @PostMapping(RevisionOrder.REVIEW)
    Mono<Ruling> reviewRevision(@RequestBody RevisionOrder order) {
        return ruling(() -> {
            reader.checkLive(order.annotations());
            return Mono.just(Ruling.ACCEPTED);
        });
    }

    @PostMapping(RevisionOrder.TUNE)
    Mono<Ruling> tune(@RequestBody RevisionOrder order) {
        return ruling(() -> {
            reader.checkLive(order.annotations());
            return edit(order, (editor, service) -> editor.tune(service, order.revision(), order.annotations()));
        });
    }

    @PostMapping(RevisionOrder.REMOVE)
    Mono<Ruling> remove(@RequestBody RevisionOrder order) {
        return ruling(() -> edit(order, (editor, service) -> editor.remove(service, order.revision())));
    }

    private Mono<Service> submit(ObjectOrder order, boolean review) {
        return registrar
                .apply(
                        List.of(reader.read(order)),
                        request(order.actor(), review),
                        new ObjectDoor(order, review, reader))
                .map(applied -> applied.get(0).service());
    }

    private Mono<Ruling> edit(RevisionOrder order, BiFunction<Editor, Service, Service> edit) {
        return registrar
                .edit(
                        order.service(),
                        BY_THE_GATEWAY,
                        (editor, service) -> edit.apply(editor, catalog.getWith(service.id(), order.revision())))
                .thenReturn(Ruling.ACCEPTED);
    }

    /** An outage stays an error. An object has no lines, so a refusal names none. */
    static Mono<Ruling> ruling(Supplier<Mono<Ruling>> work) {
        return Mono.defer(work)
                .subscribeOn(Schedulers.boundedElastic())
                .onErrorResume(
                        Refusal.class,
                        refusal -> refusal.getStatusCode().is4xxClientError()
                                ? Mono.just(Ruling.refused(
                                        String.valueOf(refusal.getBody().getDetail())
                                                .replaceAll("(?m)^line \\d+: ", "")))
                                : Mono.error(refusal));
    }

    static Request request(String actor, boolean dryRun) {
        return new Request(actor, dryRun, List.of(), List.of());
    }
}
