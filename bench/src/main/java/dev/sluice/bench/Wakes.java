package dev.sluice.bench;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.net.ConnectException;
import java.util.List;

/**
 * Times four ways to a first answer, in turn and one at a time: a bare pod, the service {@code cold}, a parked pod and
 * the service {@code standby}. Takes ACTIVATOR_ADDRESS IMAGE ROUNDS, and prints a way and its milliseconds on each line.
 */
public final class Wakes {
    private static final String POD = "reference";

    private final KubernetesClient cluster;
    private final String activator;
    private final String image;

    private Wakes(KubernetesClient cluster, String activator, String image) {
        this.cluster = cluster;
        this.activator = activator;
        this.image = image;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        try (KubernetesClient cluster = new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder().withNamespace("default").build())
                .build()) {
            var wakes = new Wakes(cluster, args[0], args[1]);
            // Once unreported, so that this program's cold code doesn't flatter Sluice.
            wakes.bare();
            wakes.parked();
            for (int round = 0; round < Integer.parseInt(args[2]); round++) {
                wakes.awaitSleep();
                System.out.println("bare " + wakes.bare());
                System.out.println("parked " + wakes.parked());
                System.out.println("cold " + wakes.wake("cold"));
                System.out.println("standby " + wakes.wake("standby"));
            }
        }
    }

    private double bare() throws IOException, InterruptedException {
        long began = System.nanoTime();
        return untilItAnswers(create(image), began);
    }

    private double parked() throws IOException, InterruptedException {
        String address = create("Parked");
        settle();
        long began = System.nanoTime();
        reference()
                .patch(
                        PatchContext.of(PatchType.STRATEGIC_MERGE),
                        "{\"spec\":{\"containers\":[{\"name\":\"app\",\"image\":\"" + image + "\"}]}}");
        return untilItAnswers(address, began);
    }

    private double wake(String service) throws IOException, InterruptedException {
        long began = System.nanoTime();
        try (var caller = new Caller(activator, service + ".default.example.com")) {
            caller.call();
        }
        double millis = (System.nanoTime() - began) / 1e6;
        settle();
        return millis;
    }

    /** Gives the pod's address, as soon as the kubelet has reported it. */
    private String create(String imageName) {
        Pod pod = new PodBuilder()
                .withNewMetadata()
                .withName(POD)
                .endMetadata()
                .withNewSpec()
                .withEnableServiceLinks(false)
                .addNewContainer()
                .withName("app")
                .withImage(imageName)
                .withImagePullPolicy("IfNotPresent")
                .endContainer()
                .endSpec()
                .build();
        cluster.pods().resource(pod).create();
        return reference()
                        .waitUntilCondition(
                                seen -> seen != null && seen.getStatus().getPodIP() != null, 1, MINUTES)
                        .getStatus()
                        .getPodIP()
                + ":8080";
    }

    private double untilItAnswers(String address, long began) throws IOException, InterruptedException {
        while (true) {
            try (var caller = new Caller(address, POD)) {
                caller.call();
                break;
            } catch (ConnectException notListening) {
                if (System.nanoTime() - began > MINUTES.toNanos(1)) {
                    throw notListening;
                }
                Thread.sleep(1);
            }
        }
        double millis = (System.nanoTime() - began) / 1e6;
        reference().withTimeout(1, MINUTES).delete();
        settle();
        return millis;
    }

    /** Until the standby pod is the only one. */
    private void awaitSleep() {
        cluster.pods()
                .informOnCondition(Wakes::isOneParkedPod)
                .orTimeout(2, MINUTES)
                .join();
    }

    private static boolean isOneParkedPod(List<Pod> pods) {
        return pods.size() == 1
                && pods.get(0).getStatus().getPodIP() != null
                && pods.get(0).getStatus().getPhase().equals("Pending");
    }

    private PodResource reference() {
        return cluster.pods().withName(POD);
    }

    /** The kubelet looks at its containers once a second. A random pause spreads the starts over that second. */
    private static void settle() throws InterruptedException {
        Thread.sleep(1500 + (long) (Math.random() * 1000));
    }
}
