package dev.sluice.e2e.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.microsoft.playwright.Locator;
import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Load;
import org.junit.jupiter.api.Test;

/** Changing a service from its pages. */
abstract class Steering {
    private final Visitors visitors;

    Steering(Visitors visitors) {
        this.visitors = visitors;
    }

    @Test
    void aRolloutIsSteeredOnlyOnceThatIsConfirmed() {
        App app = visitors.sluice
                .app("checkout")
                .pods(1, 2)
                .rollout("step-time", "2s")
                .rollout("pause-at", "20,50");
        try (app;
                Tab tab = visitors.admin();
                Load load = load(app.deploy())) {
            tab.open("checkout", "").sees("#traffic", "100%").sees("#why", "min 1 · max 2");

            app.env("TEXT", "new").apply().ok();
            tab.sees("#rollout", "Awaiting approval")
                    .sees(".steps [aria-current]", "20%")
                    .sees("#evidence", "Errors");
            tab.sees("[data-chart=traffic]", "checkout-00002").shootAllWays("mid-rollout");
            tab.at("[data-chart=traffic] .u-over").hover();
            tab.sees("[data-chart=pods] .when", ":").shoot("pointing");

            tab.press("main", "Abort")
                    .sees("#question", "Abort the rollout?")
                    .shoot("confirm")
                    .press("dialog[open]", "Cancel");
            assertThat(tab.post("/ui/namespaces/default/services/checkout/confirm/abort?target=99", ""))
                    .isEqualTo(422);
            assertThat(app.call("GET", "/rollouts").json().at("/items/0/phase").asString())
                    .isEqualTo("JUDGING");

            tab.confirms("Resume").sees(".steps [aria-current]", "50%");
            tab.confirms("Promote").lacks("#rollout").sees("#traffic tr:has-text('checkout-00002')", "100%");
            tab.confirms("Undo").sees("#traffic tr:has-text('checkout-00001')", "100%");

            app.rollout("step-time", "1m").env("TEXT", "newer").apply().ok();
            tab.sees("#rollout", "On trial").confirms("Pause").sees("#rollout", "Paused");
            tab.confirms("Abort").sees("#rollout", "Rolled back").sees("#rollout", "Retry");
            assertThat(tab.post("/ui/namespaces/default/services/checkout/confirm/retry?target=1", ""))
                    .isEqualTo(422);
            assertThat(app.call("GET", "/rollouts").json().at("/items/0/phase").asString())
                    .isEqualTo("ROLLED_BACK");
            load.finishWithNoneLost();

            tab.open("checkout", "/timeline")
                    .sees(".timeline", "admin aborted")
                    .sees(".timeline", "Scaling")
                    .shootAllWays("timeline");
            tab.open("checkout", "/revisions")
                    .sees(".diff .removed", "value: new")
                    .sees(".diff .added", "value: newer")
                    .sees("#revision-checkout-00003", "rolled back")
                    .shootAllWays("revisions");
            tab.open("checkout", "/pods").sees("tbody", "Passing").shootAllWays("pods");
            String pod = app.servingPods().get(0);
            tab.press("#pod-" + pod, "Replace").press("dialog[open]", "Replace").lacks("#pod-" + pod);
        }
    }

    @Test
    void anEditShowsItsFaultsBesideTheirLinesAndABadRevisionItsEvidence() {
        App app =
                visitors.sluice.app("catalog").pods(1, 1).env("FAIL_PERCENT", 0).rollout("canary-steps", "30,60");
        try (app;
                Tab tab = visitors.admin();
                Load load = load(app.deploy())) {
            Locator text = tab.open("catalog", "/manifest").at("#manifest");
            String stored = text.inputValue();
            String faulty = stored.replace("timeoutSeconds", "timeoutSecond").replace("30,60", "60,30");
            int line = (int)
                    faulty.substring(0, faulty.indexOf("timeoutSecond")).lines().count();
            text.fill(faulty);
            tab.sees("#check [data-line='" + line + "']", "did you mean 'timeoutSeconds'");
            assertThat(tab.at("#check [data-line='" + line + "']").boundingBox().y)
                    .isCloseTo(tab.at("#lines > :nth-child(" + line + ")").boundingBox().y, within(8.0));
            tab.shootAllWays("faults");

            text.fill(stored + "\n");
            tab.sees("#check", "Changes nothing");
            app.label("team", "shop").apply().ok();
            tab.press("main", "Review and deploy").sees("#check", "Someone has changed this service");

            text.fill(stored);
            tab.page.reload();
            text.fill(text.inputValue().replace("value: '0'", "value: '40'"));
            tab.press("main", "Review and deploy")
                    .sees("dialog[open]", "Makes revision catalog-00002")
                    .shoot("review");
            assertThat(app.status().path("latestCreatedRevisionName").asString())
                    .isEqualTo("catalog-00001");

            tab.press("dialog[open]", "Deploy").sees("#rollout", "Rolled back").sees("#evidence", "Worse than stable");
            tab.sees("[data-chart=errors]", "00002").shootAllWays("rolled-back");
        }
    }

    private static Load load(App app) {
        return Load.atRate(30, i -> Answer.later(app.request(0, "/?sleep=" + (10 + i % 30))));
    }
}
