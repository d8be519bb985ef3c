package dev.sluice.e2e.scenarios;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Command;
import dev.sluice.e2e.harness.Doors;
import dev.sluice.e2e.harness.Load;
import dev.sluice.e2e.harness.MetricsApi;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The HPA class, with Kubernetes' own HPA controller. */
public abstract class UnderAnHpa {
    private final Doors sluice;

    protected UnderAnHpa(Doors sluice) {
        this.sluice = sluice;
    }

    /** The app dies at SIGTERM and a POST is never sent twice, so a pod that is stopped too early loses requests. */
    @Test
    void anHpaFlapsUnderLoadAndThroughARolloutAndNoRequestIsLost() throws Exception {
        try (App app = sluice.app("flapping")
                        .scaling("class", "hpa.autoscaling.knative.dev")
                        .scaling("target", 50)
                        .scaling("scale-down-delay", "0s")
                        .scaling("max-scale", 6)
                        .sleepingSoon()
                        .rollout("step-time", "1s")
                        .container("resources", Map.of("requests", Map.of("cpu", "40m")))
                        .deploy();
                Load load = Load.atRate(
                        30,
                        n -> Answer.later(app.request(n % sluice.entrances(), "/?sleep=400")
                                .POST(BodyPublishers.ofString("order"))))) {
            awaitText(app, "/revisions", "HorizontalPodAutoscaler is not scaling");

            try (var metrics = new MetricsApi(sluice.platform())) {
                for (int pods : List.of(4, 1, 3, 1, 3)) {
                    metrics.setCpu(20 * pods);
                    awaitPods(app, pods);
                    load.awaitMore(30);
                }
                awaitText(app, "/scaling", "3 pods: its HorizontalPodAutoscaler asks for 3, to keep CPU at 50%");

                metrics.setMemory(300);
                app.scaling("metric", "memory").scaling("target", 100).deploy();
                metrics.setMemory(200);
                awaitText(app, "/scaling", "2 pods: its HorizontalPodAutoscaler asks for 2, to keep memory at 100Mi");
                awaitPods(app, 2);
            }

            List<Answer> answers = load.finishWithNoneLost();
            assertThat(answers.stream().map(Answer::pod).distinct()).hasSizeGreaterThanOrEqualTo(10);
            System.out.println(answers.size() + " requests under a flapping HPA, none lost");
            await("the end of the first revision's HPA")
                    .untilAsserted(() -> assertThat(hpas())
                            .endsWith("/flapping-00002-podset")
                            .hasLineCount(1));
        }
    }

    private String hpas() {
        return Command.run(
                        "kubectl",
                        "get",
                        "hpa",
                        "-oname",
                        "-n",
                        sluice.platform().namespace())
                .ok();
    }

    private static void awaitPods(App app, int pods) {
        await(pods + " pods").untilAsserted(() -> {
            assertThat(app.servingPods()).hasSize(pods);
            assertThat(app.allPods()).hasSize(pods);
        });
    }

    private static void awaitText(App app, String below, String text) {
        await(text)
                .untilAsserted(() -> assertThat(app.call("GET", below).text()).contains(text));
    }
}
