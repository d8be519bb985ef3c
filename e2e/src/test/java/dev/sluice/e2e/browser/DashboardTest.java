package dev.sluice.e2e.browser;

import com.microsoft.playwright.Route;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The dashboard of a real {@code sluice up}, in real Chromium. It leaves pictures in e2e/target/screenshots. */
@Tag("browser")
class DashboardTest {
    @AutoClose
    static Visitors visitors;

    @BeforeAll
    static void up() throws IOException {
        visitors = new Visitors();
    }

    /** A class's own tests run before its nested ones, so nothing has been deployed yet. */
    @Test
    void aNewcomerIsLedFromAnEmptyPageToAFirstService() {
        try (Tab tab = visitors.admin()) {
            tab.sees("h1", "No services yet").shootAllWays("empty");

            // On a slow line, people paste before the page's scripts have come.
            List<Route> late = new ArrayList<>();
            tab.page.route("**/htmx.js", late::add);
            tab.at("text=Deploy a service").click();
            tab.at("#manifest").fill("kind: [");
            tab.page.waitForCondition(() -> !late.isEmpty());
            late.get(0).resume();
            tab.page.unroute("**/htmx.js");
            tab.sees("#check [data-line='1']", "Line 1");

            tab.at("#manifest").fill("""
                    apiVersion: serving.knative.dev/v1
                    kind: Service
                    metadata: {name: newsletter, namespace: shop}
                    spec:
                      template:
                        metadata:
                          annotations: {autoscaling.knative.dev/initial-scale: "0"}
                        spec:
                          containers: [{image: process, command: [sleep, "60"]}]
                    """);
            tab.sees("#check", "Creates shop/newsletter.")
                    .press("main", "Review and deploy")
                    .press("dialog[open]", "Deploy");
            tab.sees("h1", "newsletter").sees("#head", "Asleep").sees("#why", "min 0");
            tab.at(".idle").first().waitFor();
            tab.shoot("asleep");
        }
    }

    @Nested
    class EnteringTest extends Entering {
        EnteringTest() {
            super(visitors);
        }
    }

    @Nested
    class WatchingTest extends Watching {
        WatchingTest() {
            super(visitors);
        }
    }

    @Nested
    class SteeringTest extends Steering {
        SteeringTest() {
            super(visitors);
        }
    }
}
