package dev.sluice.gateway.cluster.kubernetes;

import static dev.sluice.gateway.Gateway.patiently;

import dev.sluice.contract.pod.Pod;
import dev.sluice.gateway.cluster.App;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.PodResource;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The cluster of KUBECONFIG, which needs the PodSet CRD and the image {@code sluice.test.image}. This machine must
 * reach pods, and kubelets must reach it at {@code sluice.test.hook-host}.
 */
final class TestCluster implements AutoCloseable {
    static final String IMAGE = System.getProperty("sluice.test.image", "dev.local/test-app:1");

    final KubernetesClient client = new KubernetesClientBuilder().build();

    private final List<String> namespaces = new ArrayList<>();

    static App appIn(String namespace) {
        return new App(namespace, IMAGE, List.of());
    }

    PodResource pod(Pod pod) {
        return client.pods().inNamespace(pod.revision().namespace()).withName(pod.name());
    }

    String newNamespace(String podSecurity) {
        String name = "sluice-test-" + UUID.randomUUID().toString().substring(0, 8);
        create(
                "{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: %s}}}"
                        .formatted(name, podSecurity));
        namespaces.add(name);
        var account = client.serviceAccounts().inNamespace(name).withName("default");
        patiently().until(() -> account.get() != null);
        return name;
    }

    void create(String yaml) {
        client.resource("---\n" + yaml).create();
    }

    /** Connecting a datagram socket picks the route and sends nothing. */
    String thisMachine() throws IOException {
        try (var socket = new DatagramSocket()) {
            socket.connect(InetAddress.getAllByName(client.getMasterUrl().getHost())[0], 443);
            return System.getProperty(
                    "sluice.test.hook-host", socket.getLocalAddress().getHostAddress());
        }
    }

    @Override
    public void close() {
        namespaces.forEach(name -> client.namespaces().withName(name).delete());
        client.close();
    }
}
