package dev.sluice.rollout.api;

import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.plan.ServicePlan;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;

/** The feed that the autoscaler follows. */
@RestController
class PlansController {
    private final Feed<ServicePlan> plans;

    PlansController(Feed<ServicePlan> plans) {
        this.plans = plans;
    }

    @GetMapping(ServicePlan.FEED)
    Flux<ServerSentEvent<String>> events() {
        return plans.events();
    }
}
