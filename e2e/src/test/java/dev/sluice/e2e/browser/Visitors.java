package dev.sluice.e2e.browser;

import static dev.sluice.e2e.harness.Patience.await;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Launcher;
import dev.sluice.e2e.harness.Patience;
import dev.sluice.e2e.harness.Processes;
import dev.sluice.e2e.harness.Sluice;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Sluice with a token of each kind, and the Chromium on the PATH to visit it with. */
final class Visitors implements AutoCloseable {
    static final String VIEWER = "a-viewer-token-for-tests";
    static final String SHOP_DEPLOYER = "a-deployer-token-for-tests";

    /** A foreign name that the browser resolves to this machine, as after DNS rebinding. */
    static final String REBOUND = "rebound.example.com";

    private static final String TOKENS = """
            tokens:
              - {name: support, role: viewer, namespaces: ["*"], token: %s}
              - {name: shop-ci, role: deployer, namespaces: [shop], token: %s}
            """.formatted(VIEWER, SHOP_DEPLOYER);

    final Sluice sluice;
    final int port;

    private final Path tokens;
    private final Playwright playwright;
    private final Browser chromium;

    Visitors() throws IOException {
        Path directory = Launcher.newDirectory("browser");
        tokens = Files.writeString(directory.resolve("tokens.yaml"), TOKENS);
        var launcher = new Launcher(directory, List.of("--set", "sluice.access.file=" + tokens));
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        PlaywrightAssertions.setDefaultAssertionTimeout((double) Patience.LIMIT.toMillis());
        chromium = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(onPath())
                        .setArgs(List.of(
                                "--disable-gpu",
                                "--disable-quic",
                                "--host-resolver-rules=MAP " + REBOUND
                                        + " 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1")));
        sluice = new Sluice(launcher, new Processes());
        port = launcher.child("gateway").ports().get("http");
    }

    /** A browser with no cookie. */
    Tab stranger() {
        return new Tab(chromium, "http://localhost:" + port);
    }

    Tab signedIn(String token) {
        Tab tab = stranger();
        tab.page.navigate("/ui/sign-in#token=" + token);
        tab.page.waitForURL("**/ui/");
        return tab;
    }

    Tab admin() {
        return signedIn(sluice.launcher().secret("token"));
    }

    /** Takes the file's tokens away until the result is closed. */
    AutoCloseable revokingTokens() throws IOException {
        Files.writeString(tokens, "tokens: []");
        return () -> {
            Files.writeString(tokens, TOKENS);
            await("the tokens' return")
                    .until(() -> Answer.to(
                                    sluice.admin("/api/v1/whoami").setHeader("Authorization", "Bearer " + VIEWER))
                            .isOk());
        };
    }

    /** A service that is ready and has no pod. */
    App sleeper(String name) {
        return sluice.app(name).scaling("initial-scale", 0);
    }

    @Override
    public void close() {
        try (sluice;
                playwright) {
            chromium.close();
        }
    }

    private static Path onPath() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> Stream.of("chromium", "chromium-browser", "google-chrome")
                        .map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError("These tests need chromium on the PATH."));
    }
}
