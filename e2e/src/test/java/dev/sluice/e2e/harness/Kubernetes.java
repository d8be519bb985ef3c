package dev.sluice.e2e.harness;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.NodeAddress;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.PodResource;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Pods are real, in a namespace of their own on the cluster of KUBECONFIG. Sluice itself runs on this machine. */
public final class Kubernetes implements Platform {
    private static final String IMAGE = System.getProperty("sluice.test.image", "dev.local/test-app:1");

    private final KubernetesClient client;
    private final String namespace;
    private final InetAddress thisMachine;
    private final int hookPort;
    private final AtomicInteger deletions = new AtomicInteger();

    public Kubernetes() throws IOException {
        client = new KubernetesClientBuilder().build();
        thisMachine = addressTowardsANode();
        try (var free = new ServerSocket(0, 1, thisMachine)) {
            hookPort = free.getLocalPort();
        }
        var wanted = new NamespaceBuilder()
                .withNewMetadata()
                .withGenerateName("sluice-e2e-")
                .endMetadata()
                .build();
        namespace = client.resource(wanted).create().getMetadata().getName();
        await("the namespace's service account")
                .until(() -> client.serviceAccounts()
                                .inNamespace(namespace)
                                .withName("default")
                                .get()
                        != null);
    }

    @Override
    public List<String> launcherArguments() {
        String hook = "--set=sluice.kubernetes.drain-hook.";
        return List.of(
                "--runtime=kubernetes", hook + "host=" + thisMachine.getHostAddress(), hook + "port=" + hookPort);
    }

    @Override
    public String namespace() {
        return namespace;
    }

    @Override
    public Map<String, Object> testApp() {
        return Map.of("image", IMAGE);
    }

    @Override
    public InetAddress thisMachine() {
        return thisMachine;
    }

    @Override
    public boolean stillRuns(Answer answer) {
        return pod(answer.pod()).get() != null;
    }

    /** By turns as {@code kubectl delete pod} and as {@code kubectl drain} would. */
    @Override
    public void delete(App app, String pod) {
        if (deletions.incrementAndGet() % 2 == 0) {
            assertThat(pod(pod).evict()).as("eviction of " + pod).isTrue();
        } else {
            assertThat(pod(pod).delete()).as("deletion of " + pod).isNotEmpty();
        }
    }

    /** The app halts in mid-request. Through an activator, the call would be retried and halt other pods too. */
    @Override
    public void crash(Answer answer) {
        String ip = pod(answer.pod()).get().getStatus().getPodIP();
        assertThat(Answer.to(HttpRequest.newBuilder(URI.create("http://" + ip + ":8080/exit?code=137")))
                        .status())
                .isZero();
    }

    @Override
    public void close() {
        try (client) {
            client.pods().inNamespace(namespace).withGracePeriod(0).delete();
            client.namespaces().withName(namespace).delete();
        }
    }

    private PodResource pod(String name) {
        return client.pods().inNamespace(namespace).withName(name);
    }

    /** Connecting a datagram socket sends nothing. It only asks the kernel for its route. */
    private InetAddress addressTowardsANode() throws IOException {
        NodeAddress node = client.nodes().list().getItems().get(0).getStatus().getAddresses().stream()
                .filter(address -> address.getType().equals("InternalIP"))
                .findFirst()
                .orElseThrow();
        try (var socket = new DatagramSocket()) {
            socket.connect(InetAddress.getByName(node.getAddress()), 9);
            return socket.getLocalAddress();
        }
    }
}
