package dev.sluice.rollout;

import static dev.sluice.rollout.Rig.manifest;
import static dev.sluice.rollout.Rig.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.access.Grant;
import dev.sluice.contract.plan.ServicePlan;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DomainMappingTest {
    static final String DOMAIN = "localhost";

    final Rig rig = Rig.shared();

    @Test
    void aHostMayComeBeforeItsServiceAndIsReadyOnceEveryActivatorHasIt() {
        var early = map("default", "early.example.org", "mapped");
        assertThat(early.status()).isEqualTo(201);
        assertThat(early.condition("Ready")).isEqualTo("False ResolveFailed");

        serve("mapped", "");
        soon(() -> assertThat(ready("early.example.org")).isEqualTo("True"));

        var late = map("default", "late.example.org", "mapped");
        assertThat(late.condition("Ready")).isEqualTo("Unknown IngressNotConfigured");
        assertThat(late.at("/status/url")).startsWith("http://late.example.org");
        assertThat(ready("early.example.org")).isEqualTo("True");
        ServicePlan plan = awaitMapped("mapped", 0, "early.example.org", "late.example.org");
        rig.report(plan, plan.version(), 1);
        soon(() -> assertThat(ready("late.example.org")).isEqualTo("True"));
        assertThat(map("default", "late.example.org", "mapped").at("/metadata/generation"))
                .isEqualTo("1");
    }

    @Test
    void aHostMovesToAnotherServicesTagAndGoesWhenItIsDeleted() {
        serve("giver", "");
        serve("taker", "traffic: [{tag: next-up, percent: 100}]");
        map("default", "moving.example.org", "giver");
        awaitMapped("giver", 0, "moving.example.org");

        assertThat(map("default", "moving.example.org", "next-up-taker").at("/metadata/generation"))
                .isEqualTo("2");
        awaitMapped("taker", 1, "moving.example.org");
        awaitMapped("giver", 0);

        assertThat(rig.send("DELETE", path("default", "moving.example.org"), "").status())
                .isEqualTo(200);
        awaitMapped("taker", 1);
    }

    @Test
    void aClaimedHostStaysWithItsNamespaceUntilItIsGivenUp() {
        String stranger = "ci DEPLOYER second";
        map("first", "claimed.example.org", "shop");

        assertThat(map("second", "claimed.example.org", "shop").at("/detail")).contains("namespace 'first'");
        var refused = rig.send("PUT", path("second", "claimed.example.org"), mapping("shop"), Grant.HEADER, stranger);
        assertThat(refused.status()).isEqualTo(409);
        assertThat(refused.text()).contains("another namespace").doesNotContain("'first'");
        assertThat(rig.send("DELETE", path("second", "claimed.example.org"), "").status())
                .isEqualTo(404);
        assertThat(rig.get("/api/v1/domainmappings").text()).contains("claimed.example.org");
        assertThat(rig.get("/api/v1/domainmappings", Grant.HEADER, stranger).text())
                .doesNotContain("claimed.example.org");

        rig.send("DELETE", path("first", "claimed.example.org"), "");
        assertThat(map("second", "claimed.example.org", "shop").status()).isEqualTo(201);
    }

    @Test
    void aServicesShortNameInTheClusterBelongsToWhicheverCameFirst() {
        rig.put("old-timer", manifest("old-timer", "1", ""));
        assertThat(map("other", "old-timer.default", "thief").status()).isEqualTo(409);

        assertThat(map("other", "latecomer.default", "shop").status()).isEqualTo(201);
        assertThat(rig.put("latecomer", manifest("latecomer", "1", "")).status())
                .isEqualTo(409);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shop.other.DOMAIN            | name: shop                        | reserved for Sluice's own hosts
            shop.other.svc               | name: shop                        | inside the cluster
            shop.other.svc.cluster.local | name: shop                        | inside the cluster
            Shop.example.org             | name: shop                        | in lower case
            192.0.2.1                    | name: shop                        | must be a host name
            shop                         | name: shop                        | must be a host name
            a.example.org                | name: shop, namespace: other      | own namespace
            a.example.org                | nam: shop                         | did you mean 'name'
            a.example.org                | name: shop}, tls: {secretName: a  | spec.tls: can't be honoured
            """)
    void aFaultyMappingIsRefusedByName(String host, String ref, String complaint) {
        var answer = rig.send(
                "PUT",
                path("default", host.replace("DOMAIN", DOMAIN)),
                mapping("shop").replace("name: shop", ref));

        assertThat(answer.status()).isEqualTo(422);
        assertThat(answer.at("/detail")).contains(complaint);
    }

    @Test
    void aDryRunClaimsNothingNotEvenAFreeNameUnderSluicesDomain() {
        String path = path("default", "www." + DOMAIN);

        assertThat(rig.send("PUT", path + "?dryRun", mapping("shop")).status()).isEqualTo(201);
        assertThat(rig.get(path).status()).isEqualTo(404);
    }

    @Test
    void mappingsOutlastADatabaseThatGoesBackInTimeAndARestart() {
        serve("lasting", "");
        map("default", "dropped.example.org", "lasting");
        rig.database().execute("create table mappings_backup as select * from rollout.domain_mappings");
        rig.send("DELETE", path("default", "dropped.example.org"), "");
        map("default", "added.example.org", "lasting");

        rig.database().execute("""
                begin;
                update rollout.fence set writes = 0;
                delete from rollout.domain_mappings;
                insert into rollout.domain_mappings select * from mappings_backup;
                drop table mappings_backup;
                commit""");
        soon(() -> assertThat(rig.database().queryForList("select host from rollout.domain_mappings", String.class))
                .contains("added.example.org")
                .doesNotContain("dropped.example.org"));
        rig.awaitHealth(200);

        rig.stop();
        rig.database().execute("""
                update rollout.services set publication = (publication::jsonb - 'domains' - 'routedDomains')::json
                where key = 'default/lasting'""");
        rig.plans.remove("default/lasting");
        rig.start();
        awaitMapped("lasting", 0, "added.example.org");
        rig.awaitHealth(200);
    }

    void serve(String name, String rest) {
        rig.put(name, manifest(name, "1", rest));
        rig.bringUp(name);
    }

    ServicePlan awaitMapped(String service, int split, String... hosts) {
        soon(() -> {
            assertThat(rig.plans).containsKey("default/" + service);
            List<String> open =
                    rig.plans.get("default/" + service).splits().get(split).publicHosts();
            assertThat(open.subList(1, open.size())).containsExactly(hosts);
        });
        return rig.plans.get("default/" + service);
    }

    String ready(String host) {
        return rig.get(path("default", host)).condition("Ready");
    }

    Rig.Answer map(String namespace, String host, String service) {
        return rig.send("PUT", path(namespace, host), mapping(service));
    }

    static String path(String namespace, String host) {
        return "/api/v1/namespaces/" + namespace + "/domainmappings/" + host;
    }

    static String mapping(String service) {
        return """
                apiVersion: serving.knative.dev/v1beta1
                kind: DomainMapping
                spec: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: %s}}
                """.formatted(service);
    }
}
