package dev.sluice.e2e.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Keyboard;
import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Faults;
import dev.sluice.e2e.harness.Launcher;
import dev.sluice.e2e.harness.Load;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the pages show, and that it is current or says that it isn't. */
abstract class Watching {
    private static final String MARKUP =
            "</textarea></pre>\"><img id=planted src=x onerror=alert(1)><script>alert(1)</script>";

    private static final String RETURN_AFTER_AN_HOUR = """
            () => {
              const now = Date.now;
              Date.now = () => now() + 3600e3;
              document.dispatchEvent(new Event('visibilitychange'));
              return document.querySelector('.is-stale #pulse').textContent;
            }""";

    private final Visitors visitors;

    Watching(Visitors visitors) {
        this.visitors = visitors;
    }

    @Test
    void troubleComesFirstAndWhatUsersWroteStaysText() {
        try (Tab tab = visitors.admin();
                App asleep = visitors.sleeper("archive").deploy();
                App failing = visitors.sluice
                        .app("recommender")
                        .pods(1, 1)
                        .env("FAIL_PERCENT", 30)
                        .deploy();
                Load load = Load.atRate(10, i -> Answer.later(failing.request(0, "/")));
                App broken = visitors.sluice
                        .app("thumbnails")
                        .env("WORDS", MARKUP)
                        .container(
                                "command",
                                List.of("sh", "-c", "echo \"$WORDS\"; printf '\\033[31min\\033[0m red'; exit 3"))) {
            broken.apply().ok();
            tab.sees("tbody tr:nth-child(1)", "thumbnails")
                    .sees("tbody tr:nth-child(1)", MARKUP)
                    .lacks("#planted");
            tab.sees("tbody tr:nth-child(2)", "Failing requests").sees("tbody tr:nth-child(2)", "recommender");
            tab.sees("tbody tr:nth-child(3)", "Asleep").shootAllWays("overview");

            tab.at("#search").fill(MARKUP);
            tab.sees("#nothing", MARKUP).lacks("#planted");
            tab.page.reload();
            assertThat(tab.at("#search").inputValue()).isEqualTo(MARKUP);

            for (String page : List.of("", "/timeline", "/revisions", "/pods")) {
                tab.open("thumbnails", page)
                        .sees("#pulse", "Live")
                        .sees("main", MARKUP)
                        .lacks("#planted");
            }
            tab.at(".row-link").first().click();
            tab.sees("#log", MARKUP)
                    .sees("#log", "in red")
                    .sees("#pod", "Not passed")
                    .lacks("#planted")
                    .shootAllWays("pod");
            assertThat(tab.open("thumbnails", "/manifest")
                            .lacks("#planted")
                            .at("#manifest")
                            .inputValue())
                    .contains(MARKUP);
        }
    }

    @Test
    void theKeyboardAloneFindsAServiceAndOverridesItsScale() {
        try (App app = visitors.sleeper("reports").deploy();
                Tab tab = visitors.admin()) {
            Keyboard keys = tab.sees("#pulse", "Live").page.keyboard();
            keys.press("Tab");
            tab.hasFocusOn(".skip");
            keys.press("/");
            keys.type("repo");
            tab.lacks("tbody tr:not(:has-text('reports'))").hasFocusOn("#search");
            keys.press("ArrowDown");
            keys.press("Enter");

            tab.sees("h1", "reports").sees("#pulse", "Live");
            for (int presses = 0;
                    presses < 20 && tab.at("#scale-reports-00001:focus").count() == 0;
                    presses++) {
                keys.press("Tab");
            }
            keys.press("Enter");
            tab.hasFocusOn("#minScale");
            keys.press("Escape");
            tab.lacks("dialog[open]").hasFocusOn("#scale-reports-00001");

            keys.press("Enter");
            tab.hasFocusOn("#minScale");
            keys.press("ControlOrMeta+a");
            keys.type("many\n");
            tab.sees("#minScale-fault", "many").hasFocusOn("#minScale").shoot("override");
            keys.press("ControlOrMeta+a");
            keys.type("1\n");
            tab.sees("#why", "overridden").sees("#why", "min-scale is 1").sees("#head", "Serving");
            tab.hasFocusOn("#scale-reports-00001");

            tab.press("#why", "Lift").press("dialog[open]", "Lift override").lacks("#why .tag");
            app.call("DELETE", "").ok();
            tab.sees("h1", "Not found").shoot("not-found");
        }
    }

    @Test
    void anOutageIsSaidPlainlyAndTheSessionAndTheChartsOutlastIt() {
        Launcher launcher = visitors.sluice.launcher();
        try (App app = visitors.sluice.app("search").pods(1, 1).deploy();
                Tab tab = visitors.admin()) {
            app.sample(20);
            tab.open("search", "").sees("[data-chart=traffic]", "search-00001").sees("#pulse", "Live");

            try (var frozen = Faults.freeze(launcher.child("activator-1").process())) {
                tab.sees("#caveat", "No activator is reporting").shoot("silent");
            }
            tab.lacks("#caveat");

            assertThat(tab.page.evaluate(RETURN_AFTER_AN_HOUR)).isEqualTo("Connecting");
            tab.sees("#pulse", "Live").lacks(".is-stale");

            launcher.child("rollout").process().destroyForcibly();
            tab.sees("#stale", "The rollout service")
                    .sees("#stale", "What you see is from")
                    .sees("h1", "search")
                    .shoot("stale");

            Launcher.Child gateway = launcher.child("gateway");
            Launcher.Child autoscaler = launcher.child("autoscaler");
            gateway.process().destroyForcibly();
            autoscaler.process().destroyForcibly();
            visitors.sluice.awaitRestartOf(gateway);
            visitors.sluice.awaitRestartOf(autoscaler);
            tab.lacks("#stale:visible").lacks("#caveat");

            tab.open("search", "?range=7d")
                    .sees(".segments [aria-current]", "7d")
                    .sees("[data-chart=traffic]", "search-00001");
        }
    }
}
