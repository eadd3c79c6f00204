package dev.lru.sample;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;

/** Starts the installed Chromium once for all test classes. JUnit closes it after the last. */
final class Chromium implements BeforeEachCallback {

    private Browser browser;

    /** Not before all, where a missing Chromium would drop the tests instead of reporting them skipped. */
    @Override
    public void beforeEach(ExtensionContext context) {
        Path program = Programs.require("chromium", "chromium-browser", "google-chrome");
        ExtensionContext.Store store = context.getRoot().getStore(Namespace.create(Chromium.class));
        Playwright playwright = store.computeIfAbsent(
                "playwright",
                key -> Playwright.create(
                        new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1"))),
                Playwright.class);
        browser = store.computeIfAbsent(
                "browser",
                key -> playwright
                        .chromium()
                        .launch(new BrowserType.LaunchOptions()
                                .setExecutablePath(program)
                                .setArgs(List.of("--disable-gpu", "--disable-quic"))),
                Browser.class);
    }

    Browser browser() {
        return browser;
    }
}
