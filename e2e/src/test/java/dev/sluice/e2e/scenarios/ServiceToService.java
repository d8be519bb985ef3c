package dev.sluice.e2e.scenarios;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Installed;
import dev.sluice.e2e.harness.Load;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Calls by in-cluster names, which only an installed Sluice has. */
public abstract class ServiceToService {
    private final Installed sluice;

    protected ServiceToService(Installed sluice) {
        this.sluice = sluice;
    }

    /** Through a plain Kubernetes Service, the caller's one connection would stay with one pod, and break with it. */
    @Test
    void aGrpcCallerWithOneConnectionReachesEveryPodOfAnotherServiceThroughARollout() {
        String call = "/grpc?to=callee." + sluice.platform().namespace() + ".svc.cluster.local";
        try (App callee = sluice.app("callee")
                        .label("networking.knative.dev/visibility", "cluster-local")
                        .container("ports", List.of(Map.of("name", "h2c", "containerPort", 8080)))
                        .env("GRPC", true)
                        .pods(3, 3)
                        .rollout("step-time", "1s")
                        .deploy();
                App caller = sluice.app("caller").pods(1, 1).deploy()) {
            await("the callee's name").until(() -> caller.get(call).isOk());
            try (Load load = Load.atRate(20, n -> Answer.later(caller.request(0, call)))) {
                awaitAnswersFromAll(callee, "callee-00001-", load);

                callee.env("TEXT", "new").deploy();

                awaitAnswersFromAll(callee, "callee-00002-", load);
                load.finishWithNoneLost();
            }
        }
    }

    private static void awaitAnswersFromAll(App callee, String revision, Load load) {
        await("answers from every pod of " + revision).untilAsserted(() -> {
            List<String> pods = callee.allPods().stream()
                    .map(pod -> pod.path("name").asString())
                    .toList();
            assertThat(pods).hasSize(3).allMatch(pod -> pod.startsWith(revision));
            assertThat(load.answers()).map(Answer::text).containsAll(pods);
        });
    }
}
