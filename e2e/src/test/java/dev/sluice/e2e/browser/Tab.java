package dev.sluice.e2e.browser;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.LoadState;
import com.microsoft.playwright.options.ScreenshotCaret;
import dev.sluice.e2e.harness.Launcher;
import dev.sluice.e2e.harness.Patience;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One visitor's window. Closing it requires that no script failed and that nothing broke the content security policy. */
final class Tab implements AutoCloseable {
    private static final Path SCREENSHOTS = Launcher.CHECKOUT.resolve("e2e/target/screenshots");

    final Page page;
    final List<String> complaints = new ArrayList<>();

    Tab(Browser chromium, String door) {
        page = chromium.newContext(
                        new Browser.NewContextOptions().setBaseURL(door).setViewportSize(1280, 800))
                .newPage();
        page.setDefaultTimeout((double) Patience.LIMIT.toMillis());
        page.onPageError(complaints::add);
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                complaints.add(message.text());
            }
        });
    }

    Tab open(String service, String below) {
        page.navigate("/ui/namespaces/default/services/" + service + below);
        return this;
    }

    Locator at(String selector) {
        return page.locator(selector);
    }

    Tab sees(String selector, String text) {
        PlaywrightAssertions.assertThat(at(selector)
                        .filter(new Locator.FilterOptions().setHasText(text))
                        .first())
                .isVisible();
        awaitScripts();
        return this;
    }

    Tab lacks(String selector) {
        PlaywrightAssertions.assertThat(at(selector)).hasCount(0);
        return this;
    }

    Tab hasFocusOn(String selector) {
        PlaywrightAssertions.assertThat(at(selector)).isFocused();
        return this;
    }

    /** By its name for a screen reader. */
    Tab press(String within, String button) {
        Locator control = at(within)
                .getByRole(
                        AriaRole.BUTTON,
                        new Locator.GetByRoleOptions().setName(button).setExact(true));
        control.waitFor();
        awaitScripts();
        control.click();
        return this;
    }

    Tab confirms(String command) {
        return press("main", command).press("dialog[open]", command).lacks("dialog[open]");
    }

    /** A POST as the dashboard's own pages send it. Returns the status. */
    int post(String path, String form) {
        return (Integer) page.evaluate("""
                ([path, body]) => fetch(path, {
                  method: 'POST', body, headers: {'HX-Request': 'true', 'Content-Type': 'application/x-www-form-urlencoded'}
                }).then(answer => answer.status)""", List.of(path, form));
    }

    Tab shoot(String name) {
        page.screenshot(new Page.ScreenshotOptions()
                .setPath(SCREENSHOTS.resolve(name + ".png"))
                .setCaret(ScreenshotCaret.INITIAL)
                .setFullPage(at("dialog[open]").count() == 0));
        return this;
    }

    /** Light, dark, and on a phone, where nothing may stick out sideways. */
    Tab shootAllWays(String name) {
        shoot(name);
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
        shoot(name + "-dark");
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.LIGHT));
        page.setViewportSize(390, 800);
        await(name + " to fit a phone")
                .until(() ->
                        page.evaluate("document.documentElement.scrollWidth").equals(390));
        shoot(name + "-phone");
        page.setViewportSize(1280, 800);
        return this;
    }

    /** A page shows a moment before its buttons work. */
    private void awaitScripts() {
        page.waitForLoadState(LoadState.DOMCONTENTLOADED);
    }

    @Override
    public void close() {
        page.context().close();
        assertThat(complaints).isEmpty();
    }
}
