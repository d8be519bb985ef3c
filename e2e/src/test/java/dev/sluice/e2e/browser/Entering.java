package dev.sluice.e2e.browser;

import static dev.sluice.e2e.harness.Patience.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.Cookie;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Who gets in, and what they may do there. */
abstract class Entering {
    private static final String SCALE = "/ui/namespaces/default/services/%s/confirm/scale?target=%<s-00001";

    private final Visitors visitors;

    Entering(Visitors visitors) {
        this.visitors = visitors;
    }

    @Test
    void aTokenOpensThePageThatWasAskedForAndStaysOutOfTheBrowser() {
        try (App unused = visitors.sleeper("records").deploy();
                Tab tab = visitors.stranger()) {
            tab.page.navigate("/ui/?show=asleep");
            tab.at("#token").fill("not-a-token-of-anybody");
            tab.press("main", "Sign in").sees("#refusal", "isn't valid").shoot("sign-in");
            tab.at("#token").fill(Visitors.VIEWER);
            tab.press("main", "Sign in").sees(".who", "support").sees("#tabs [aria-current]", "Asleep");

            assertThat(tab.page.context().cookies()).singleElement().satisfies(cookie -> {
                assertThat(cookie.httpOnly).isTrue();
                assertThat(new String(Base64.getUrlDecoder().decode(cookie.value), ISO_8859_1))
                        .doesNotContain(Visitors.VIEWER);
            });
            assertThat(tab.page.request().get("/api/v1/services").status()).isEqualTo(401);

            tab.press(".top", "Sign out").sees("h1", "Sign in");
            tab.page.navigate("/");
            tab.sees("h1", "Sign in");

            tab.page.navigate("/ui/sign-in?next=//example.com/#token=" + Visitors.VIEWER);
            tab.sees(".who", "support");
            assertThat(tab.page.url()).isEqualTo("http://localhost:" + visitors.port + "/ui/");
        }
    }

    @Test
    void aViewerChangesNothingAndSeesNoSecret() {
        try (App app = visitors.sleeper("ledger").env("PASSWORD", "hunter2").deploy();
                Tab tab = visitors.signedIn(Visitors.VIEWER)) {
            tab.open("ledger", "").sees("#why", "ledger-00001").lacks("main button");
            for (String page : List.of("/manifest", "/revisions")) {
                assertThat(tab.open("ledger", page).page.content())
                        .contains("PASSWORD")
                        .doesNotContain("hunter2");
            }

            assertThat(tab.post(SCALE.formatted("ledger"), "minScale=1")).isEqualTo(403);
            assertThat(tab.post("/ui/deploy", "step=apply&manifest=x")).isEqualTo(403);
            assertThat(tab.page
                            .request()
                            .get("/ui/namespaces/default/services/ledger/pods/any/logs")
                            .status())
                    .isEqualTo(403);
            assertThat(app.call("GET", "/revisions").text()).doesNotContain("scaleOverride");
        }
    }

    @Test
    void noPageShowsAViewerWhatACrashedAppPrinted() {
        try (App app = visitors.sluice
                        .app("vault")
                        .env("PASSWORD", "hunter2")
                        .container("command", List.of("sh", "-c", "echo \"$PASSWORD\"; exit 3"));
                Tab tab = visitors.signedIn(Visitors.VIEWER)) {
            app.apply().ok();
            await("the crash").until(() -> app.status().toString().contains("hunter2"));

            assertThat(tab.sees("tbody", "exited with code 3").page.content()).doesNotContain("hunter2");
            for (String page : List.of("", "/timeline", "/revisions", "/manifest", "/pods")) {
                assertThat(tab.open("vault", page)
                                .sees("main", "exited with code 3")
                                .page
                                .content())
                        .doesNotContain("hunter2");
            }
            tab.at(".row-link").first().click();
            assertThat(tab.sees("#log-card", "only a deployer").page.content()).doesNotContain("hunter2");
        }
    }

    @Test
    void aTokenSeesOnlyItsNamespacesAndItsSessionEndsWithIt() throws Exception {
        try (App app = visitors.sleeper("payroll").deploy();
                Tab tab = visitors.signedIn(Visitors.SHOP_DEPLOYER)) {
            assertThat(tab.open("payroll", "")
                            .sees("h1", "Not yours to see")
                            .page
                            .content())
                    .doesNotContain(app.host());
            assertThat(tab.page.navigate("/ui/").text()).doesNotContain("payroll");
            tab.sees("#pulse", "Live");

            try (var revoked = visitors.revokingTokens()) {
                tab.sees("h1", "Sign in");
            }
        }
    }

    /** Another port of the same host is the same site, so the browser does send the cookie. */
    @Test
    void anotherOriginCannotActForAVisitor() throws IOException {
        String command = "http://localhost:" + visitors.port + SCALE.formatted("wallet");
        byte[] form = "<form method=post action='%s'><input name=maxScale value=1><button>Win</button></form>"
                .formatted(command)
                .getBytes(UTF_8);
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "text/html");
                exchange.sendResponseHeaders(200, form.length);
                exchange.getResponseBody().write(form);
            }
        });
        other.start();
        try (App app = visitors.sleeper("wallet").deploy();
                Tab tab = visitors.admin()) {
            tab.page.navigate("http://localhost:" + other.getAddress().getPort());
            assertThat(tab.page.evaluate("""
                    url => fetch(url, {method: 'POST', credentials: 'include', headers: {'HX-Request': 'true'},
                                       body: new URLSearchParams('maxScale=1')}).then(() => 'sent', () => 'blocked')""", command)).isEqualTo("blocked");
            assertThat(tab.page
                            .waitForResponse(command, () -> tab.press("form", "Win"))
                            .status())
                    .isEqualTo(403);
            assertThat(app.call("GET", "/revisions").text()).doesNotContain("scaleOverride");

            tab.sees("body", "own pages").open("wallet", "");
            assertThat(tab.post(SCALE.formatted("wallet"), "maxScale=1")).isEqualTo(204);
            assertThat(app.call("GET", "/revisions").text()).contains("scaleOverride");
        } finally {
            other.stop(0);
        }
    }

    @Test
    void aReboundNameGetsNothingAndACookieHoldsOnlyForItsOwnHost() {
        try (Tab tab = visitors.admin()) {
            Cookie session = tab.page.context().cookies().get(0);
            assertThat(tab.page
                            .navigate("http://" + Visitors.REBOUND + ":" + visitors.port + "/ui/")
                            .status())
                    .isEqualTo(403);

            Function<String, Integer> statusAt = host -> Answer.to(Answer.request(visitors.port, "/ui/")
                            .header("Host", host)
                            .header("Cookie", session.name + "=" + session.value))
                    .status();
            assertThat(statusAt.apply("localhost")).isEqualTo(200);
            assertThat(statusAt.apply("127.0.0.1")).isEqualTo(303);
        }
    }

    /** Which also shows that every other test would notice a violation. */
    @Test
    void thePolicyStopsAScriptThatGotIntoAPage() {
        try (Tab tab = visitors.admin()) {
            tab.page.evaluate(
                    "document.body.insertAdjacentHTML('beforeend', '<img src=data:, onerror=document.title=1>')");
            await("the browser's complaint")
                    .until(() -> !tab.page.title().equals("1")
                            && tab.complaints.stream().anyMatch(complaint -> complaint.contains("script-src")));
            tab.complaints.clear();
        }
    }
}
