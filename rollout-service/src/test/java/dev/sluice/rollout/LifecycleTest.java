package dev.sluice.rollout;

import static dev.sluice.rollout.Rig.SERVICES;
import static dev.sluice.rollout.Rig.manifest;
import static dev.sluice.rollout.Rig.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.plan.MissingName;
import dev.sluice.contract.plan.Split;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class LifecycleTest {
    final Rig rig = Rig.shared();

    @Test
    void aServiceIsRoutedAtOnceAndReadyOnlyWhenEveryActivatorHasItsRoute() {
        var created = rig.put("shop", manifest("shop", "1", ""));
        assertThat(created.status()).as(created.text()).isEqualTo(201);
        assertThat(created.at("/status/url")).isEqualTo("http://shop.default.localhost:8080");
        assertThat(created.condition("Ready")).isEqualTo("Unknown Deploying");

        var plan = rig.plan("shop", "shop-00001");
        assertThat(plan.splits())
                .containsExactly(new Split(
                        List.of("shop.default.localhost"),
                        List.of("shop.default", "shop.default.svc", "shop.default.svc.cluster.local"),
                        List.of(new Split.Share("shop-00001", 100))));

        rig.report(plan, 0, 1);
        soon(() -> assertThat(rig.service("shop").condition("Ready")).isEqualTo("Unknown IngressNotConfigured"));
        assertThat(rig.service("shop").each("/status/traffic", "/revisionName")).isEmpty();

        rig.report(plan, plan.version(), 1);
        soon(() -> assertThat(rig.service("shop").condition("Ready")).isEqualTo("True"));
        assertThat(rig.service("shop").each("/status/traffic", "/revisionName")).containsExactly("shop-00001");
        assertThat(rig.service("shop/revisions/shop-00001").at("/status/actualReplicas"))
                .isEqualTo("1");

        rig.put("shop", manifest("shop", "2", ""));
        assertThat(rig.plan("shop", "shop-00001", "shop-00002").splits()).isEqualTo(plan.splits());
        rig.bringUp("shop");
        rig.plan("shop", "shop-00002");
        assertThat(rig.service("shop/events").each("/items", "/reason"))
                .containsExactly(
                        "Created",
                        "RevisionReady",
                        "TrafficMoved",
                        "Updated",
                        "RolloutStarted",
                        "RevisionReady",
                        "RolloutPromoted",
                        "RolloutSucceeded",
                        "TrafficMoved");

        assertThat(rig.send("DELETE", SERVICES + "/shop", "").status()).isEqualTo(200);
        soon(() -> assertThat(rig.tombstones).contains("default/shop"));
        assertThat(rig.service("shop").status()).isEqualTo(404);
    }

    @Test
    void aNameThatTheGatewayFindsTakenIsOneWarningAmongTheEvents() {
        rig.put("taken", manifest("taken", "1", ""));
        String body = JsonMapper.shared()
                .writeValueAsString(new MissingName(new ServiceId("default", "taken"), "It is taken."));

        for (int repeat = 0; repeat < 2; repeat++) {
            var answer = rig.send("POST", MissingName.PATH, body, "Content-Type", "application/json");
            assertThat(answer.status()).as(answer.text()).isEqualTo(200);
        }

        var events = rig.service("taken/events");
        assertThat(events.each("/items", "/reason")).containsExactly("Created", "NameUnavailable");
        assertThat(events.at("/items/1/type")).isEqualTo("Warning");
        assertThat(events.at("/items/1/message")).isEqualTo("It is taken.");
    }
}
