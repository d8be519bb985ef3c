package dev.sluice.rollout.api;

import dev.sluice.contract.plan.MissingName;
import dev.sluice.rollout.catalog.Registrar;
import dev.sluice.rollout.catalog.Request;
import java.util.List;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Where the gateway tells of a host that it could not put into the cluster's DNS. */
@RestController
class MissingNamesController {
    private static final Request BY_THE_GATEWAY = new Request("gateway", false, List.of(), List.of());

    private final Registrar registrar;

    MissingNamesController(Registrar registrar) {
        this.registrar = registrar;
    }

    @PostMapping(MissingName.PATH)
    Mono<Void> note(@RequestBody MissingName missing) {
        return registrar
                .edit(
                        missing.service(),
                        BY_THE_GATEWAY,
                        (editor, service) -> editor.noteMissingName(service, missing.message()))
                .then();
    }
}
