package dev.sluice.e2e.failover;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Installed;
import dev.sluice.e2e.harness.Load;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A service with a hard limit and a fixed number of pods, under GETs and POSTs by turns, for faults to strike. */
final class Shop implements AutoCloseable {
    static final int PODS = 4;
    static final int LIMIT = 4;

    private static final int PER_SECOND = 200;

    final App app;
    final Load load;

    private final Set<String> everCreated = ConcurrentHashMap.newKeySet();
    private final SharedIndexInformer<Pod> pods;
    private int releases;

    Shop(Installed sluice, String name) {
        app = sluice.app(name).containerConcurrency(LIMIT).pods(PODS, PODS).env("WARM", true);
        pods = sluice.client()
                .pods()
                .inNamespace(sluice.platform().namespace())
                .withLabel("serving.knative.dev/service", name)
                .inform(new ResourceEventHandler<>() {
                    @Override
                    public void onAdd(Pod pod) {
                        everCreated.add(pod.getMetadata().getName());
                    }

                    @Override
                    public void onUpdate(Pod before, Pod after) {}

                    @Override
                    public void onDelete(Pod pod, boolean stateUnknown) {}
                });
        app.deploy();
        load = Load.atRate(PER_SECOND / 4, n -> Answer.later(mixed(n, app.request(0, "/?sleep=30"))));
        load.awaitMore(PER_SECOND / 2);
        load.changeRate(PER_SECOND);
        runFor(3);
    }

    static HttpRequest.Builder mixed(int n, HttpRequest.Builder request) {
        return n % 2 == 0 ? request : request.POST(BodyPublishers.ofString("order " + n));
    }

    /** Under a steady rate, a count of answers serves as the clock. */
    void runFor(int seconds) {
        load.awaitMore(PER_SECOND * seconds);
    }

    /** Returns once the canary has traffic. */
    void beginRollout() {
        app.env("TEXT", "release " + ++releases);
        await("the apply").untilAsserted(() -> app.apply().ok());
        await("the canary's first answer")
                .until(() -> load.awaitMore(PER_SECOND / 2).stream().anyMatch(this::isNewest));
    }

    /** Also requires that no step was taken twice. */
    void finishRollout() {
        await("the rollout's end")
                .untilAsserted(() -> assertThat(app.call("GET", "/rollouts")
                                .ok()
                                .json()
                                .at("/items/0/phase")
                                .asString())
                        .isNotIn("JUDGING", "MOVING"));
        List<String> story = await("the events")
                .until(() -> app.call("GET", "/events"), Answer::isOk)
                .json()
                .path("items")
                .valueStream()
                .map(event -> event.path("message").asString())
                .toList();
        await("all traffic on the new revision")
                .until(() -> load.awaitMore(PER_SECOND).stream().allMatch(this::isNewest) || isRolledBack(story));
        assertThat(isRolledBack(story)).as("a rollback in %s", story).isFalse();
        assertThat(story.stream()
                        .filter(message -> message.contains(" passed at ") || message.contains(" is promoted"))
                        .map(message -> message.split("[:,]")[0]))
                .isNotEmpty()
                .doesNotHaveDuplicates();
    }

    /** Each revision has had its pods and no others. */
    void requireNoPodWasReplacedOrDoubled() {
        assertThat(everCreated).hasSize(PODS * (releases + 1));
    }

    /** By the cluster's own word. */
    List<Pod> runningPods() {
        return pods.getStore().list().stream()
                .filter(pod -> !pod.isMarkedForDeletion())
                .toList();
    }

    void finishWithNoneLost(String fault) {
        List<Answer> answers = load.finishWithNoneLost();
        assertThat(answers).allMatch(answer -> answer.inFlight() <= LIMIT);
        Duration slowest = Collections.max(answers.stream().map(Answer::took).toList());
        System.out.printf("%s: none of %d lost, the slowest %d ms%n", fault, answers.size(), slowest.toMillis());
    }

    @Override
    public void close() {
        load.close();
        pods.close();
        await("the deletion").until(() -> app.call("DELETE", "").status() != 503);
    }

    private boolean isNewest(Answer answer) {
        return answer.text().equals("release " + releases);
    }

    private static boolean isRolledBack(List<String> story) {
        return story.stream().anyMatch(message -> message.contains("is worse than"));
    }
}
