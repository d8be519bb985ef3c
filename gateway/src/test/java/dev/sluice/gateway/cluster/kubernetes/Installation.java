package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.plan.MissingName;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.plan.Split;
import dev.sluice.gateway.Gateway;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;
import tools.jackson.databind.json.JsonMapper;

/**
 * A gateway as the chart installs it: under a service account with the least rights, and behind a Service. The test
 * plays the rollout service, and holds the wires to the API server and from the kubelet.
 */
final class Installation implements AutoCloseable {
    final TestCluster cluster = new TestCluster();
    final String own = cluster.newNamespace("privileged");
    final String given = cluster.newNamespace("privileged");
    final Feed<ServicePlan> plans = new Feed<>();
    final List<MissingName> missingNames = new CopyOnWriteArrayList<>();
    final Relay toApiServer;
    final Relay fromKubelet;
    Gateway gateway;

    private final KubernetesClient admin = cluster.client;
    private final List<HasMetadata> installed;
    private final Callable<Gateway> spawn;
    private final DisposableServer rollout = HttpServer.create()
            .host("127.0.0.1")
            .runOn(LoopResources.create("rollout", 1, true))
            .route(routes -> routes.get(
                            ServicePlan.FEED,
                            (request, response) -> response.sse()
                                    .sendString(plans.events().map(event -> event.format() + event.data() + "\n\n")))
                    .post(
                            MissingName.PATH,
                            (request, response) -> request.receive()
                                    .aggregate()
                                    .asString()
                                    .doOnNext(body ->
                                            missingNames.add(JsonMapper.shared().readValue(body, MissingName.class)))
                                    .then()))
            .bindNow();

    /** The gateway stands by until {@link #letItLead}. */
    Installation(Path directory) throws Exception {
        plans.open();
        int hookPort = Gateway.freePort();
        var apiServer = admin.getMasterUrl();
        toApiServer = new Relay("127.0.0.1", apiServer.getHost(), apiServer.getPort() < 0 ? 443 : apiServer.getPort());
        fromKubelet = new Relay(cluster.thisMachine(), "127.0.0.1", hookPort);
        installed = admin.resourceList(new ClassPathResource("installation.yaml")
                        .getContentAsString(StandardCharsets.UTF_8)
                        .replace("OWN", own)
                        .replace("GIVEN", given)
                        .replace("THIS_MACHINE", cluster.thisMachine())
                        .replace("HOOK_PORT", Integer.toString(hookPort))
                        .replace("RELAY_PORT", Integer.toString(fromKubelet.port())))
                .create();

        String token = admin.serviceAccounts()
                .inNamespace(own)
                .withName("gateway")
                .tokenRequest()
                .getStatus()
                .getToken();
        Files.writeString(directory.resolve("token"), token);
        Files.write(
                directory.resolve("ca.crt"),
                Base64.getDecoder().decode(admin.getConfiguration().getCaCertData()));
        Path kubeconfig = Files.writeString(directory.resolve("kubeconfig"), """
                current-context: test
                contexts: [{name: test, context: {cluster: test, user: gateway}}]
                clusters: [{name: test, cluster: {server: 'https://127.0.0.1:%d', insecure-skip-tls-verify: true}}]
                users: [{name: gateway, user: {token: %s}}]
                """.formatted(toApiServer.port(), token));
        spawn = () -> Gateway.spawn(
                Path.of("target", "installed-gateway.log"),
                Map.of(
                        "KUBECONFIG",
                        kubeconfig.toString(),
                        "POD_NAMESPACE",
                        own,
                        "POD_NAME",
                        "gateway",
                        "POD_IP",
                        "127.0.0.1"),
                "sluice.runtime=kubernetes",
                "sluice.url.rollout=http://127.0.0.1:" + rollout.port(),
                "sluice.namespaces=" + given + "," + given + "-deleted",
                "sluice.own-namespace=" + own,
                "sluice.election.lease=gateway",
                "sluice.election.api-server=" + apiServer.toString().replaceAll("/$", ""),
                "sluice.election.service-account=" + directory,
                "sluice.kubernetes.internal-host=hook." + own + ".svc.cluster.local",
                "sluice.kubernetes.drain-hook.service=hook",
                "sluice.kubernetes.drain-hook.bind=127.0.0.1",
                "sluice.kubernetes.drain-hook.port=" + hookPort);
        gateway = spawn.call();
    }

    Gateway restartGateway() throws Exception {
        gateway.kill();
        gateway.close();
        gateway = spawn.call();
        return gateway;
    }

    /** As the API server counts them, refused ones too. */
    long writesOfServices() {
        return admin.raw("/metrics")
                .lines()
                .filter(line -> line.startsWith("apiserver_request_total{") && line.contains("resource=\"services\""))
                .filter(line -> line.matches(".*verb=\"(POST|PUT|PATCH|APPLY|DELETE)\".*"))
                .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    void letItLead() {
        var leases = new PolicyRuleBuilder()
                .withApiGroups("coordination.k8s.io")
                .withResources("leases")
                .withVerbs("create", "get", "update")
                .build();
        admin.rbac()
                .roles()
                .inNamespace(own)
                .withName("gateway")
                .edit(role -> new RoleBuilder(role).addToRules(leases).build());
    }

    /** Publishes the plan of a service with no pods, and with these hosts' first labels. */
    void plan(String name, String... labels) {
        var service = new ServiceId(given, name);
        List<Split> splits = Stream.of(labels)
                .map(label ->
                        new Split(List.of(), List.of(label + "." + given, label + "." + given + ".svc"), List.of()))
                .toList();
        plans.put(service.toString(), new ServicePlan(service, 1, Instant.now(), List.of(), null, splits, null));
    }

    @Override
    public void close() throws Exception {
        gateway.kill();
        gateway.close();
        rollout.disposeNow();
        toApiServer.close();
        fromKubelet.close();
        admin.resourceList(installed).delete();
        cluster.close();
    }
}
