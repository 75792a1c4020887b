package dev.paceproof.cli.contest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.ColorScheme;
import dev.paceproof.testing.services.Browser;
import dev.paceproof.testing.tags.RealService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Every page, in real Chromium, while a real contest runs. */
@Timeout(400)
@RealService
class DashboardTest {
    private static final String TITLE = "<img src=x onerror=alert(1)> & rows";

    @TempDir
    Path folder;

    @Test
    void pagesUpdateLiveByKeyboardInTheDarkAndOnAPhoneAndLoadNothingElse() throws Exception {
        Path chromium = Browser.chromium();
        try (Contest contest = new Contest(folder, null, 1000);
                Playwright playwright = Playwright.create(
                        new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")))) {
            String campaign = contest.open();
            Page page = playwright
                    .chromium()
                    .launch(new BrowserType.LaunchOptions().setExecutablePath(chromium))
                    .newPage();
            page.setDefaultTimeout(240_000);
            List<String> errors = new CopyOnWriteArrayList<>();
            page.onRequest(request -> Optional.of(request.url())
                    .filter(url -> !url.startsWith(contest.url()))
                    .ifPresent(errors::add));
            page.onPageError(errors::add);
            page.onConsoleMessage(message -> errors.add(message.text()));
            page.navigate(contest.url() + "/");
            tabTo(page, "The example engine");
            page.keyboard().press("Enter");
            page.waitForURL("**/campaigns/" + campaign);
            page.evaluate("window.notReloaded = true");

            String id = contest.shell
                    .run("submit --json --no-wait --title", TITLE, contest.patch("row-order"))
                    .json()
                    .path("id")
                    .asString();

            page.waitForSelector("#submissions a");
            assertThat(page.evaluate("window.notReloaded")).isEqualTo(true);
            tabTo(page, "#1 " + TITLE);
            page.keyboard().press("Enter");
            page.waitForURL("**/submissions/" + id);
            page.focus("#event-1 summary");
            page.keyboard().press("Enter");
            page.waitForSelector("h1 .badge:text('leader')");
            assertThat(page.locator(".tiles span").allTextContents())
                    .containsExactly("Stage", "Settled in", "Round score", "p99 latency");
            assertThat(page.locator("h2").allTextContents())
                    .containsExactly("Intake & gates 6/6", "Build 3/3", "Round 3/3");
            assertThat(page.evaluate(
                            "document.activeElement.parentElement.id + document.activeElement.parentElement.open"))
                    .isEqualTo("event-1true");

            String round = "/rounds/"
                    + contest.json("/api/campaigns/" + campaign + "/rounds")
                            .at("/items/0/id")
                            .asString();
            contest.shell.run("compare --patch " + contest.patch("skip-layers"), contest.file);
            page.setViewportSize(360, 700);
            for (String path : List.of(
                    "/",
                    "/campaigns/" + campaign,
                    "/submissions/" + id,
                    round,
                    round + "/entries/" + id,
                    "/fleet",
                    "/runs",
                    "/runs/" + contest.json("/api/runs").at("/items/0/id").asString())) {
                assertThat(page.navigate(contest.url() + path).status()).isEqualTo(200);
                assertThat(page.evaluate("document.documentElement.scrollWidth <= 360 && document.images.length === 0"))
                        .as(path)
                        .isEqualTo(true);
                assertThat(Stream.of(ColorScheme.LIGHT, ColorScheme.DARK).map(scheme -> {
                            page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
                            return page.evaluate("getComputedStyle(document.body).backgroundColor");
                        }))
                        .containsExactly("rgb(255, 255, 255)", "rgb(17, 21, 26)");
            }
            assertThat(errors).isEmpty();

            page.navigate(contest.url() + round);
            assertThat(page.evaluate("getComputedStyle(document.querySelector('.scroll'), '::before').height"))
                    .as("the cue on a table that scrolls")
                    .isEqualTo("20px");
            page.navigate(contest.url() + "/runs");
            page.fill("input[name=q]", "no such name");
            page.keyboard().press("Enter");
            page.waitForSelector("text=None yet.");
            page.route("**/runs?*", _ -> {});
            page.waitForSelector("#link:text('not answering')");
            try (Stream<Path> logs = Files.walk(folder.resolve("home/runs"))) {
                Files.delete(logs.filter(file -> file.endsWith("engine.log"))
                        .findFirst()
                        .orElseThrow());
            }
            assertThat(new String(
                            contest.get("/runs/"
                                            + contest.json("/api/runs")
                                                    .at("/items/0/id")
                                                    .asString())
                                    .body(),
                            UTF_8))
                    .contains("engine.log is missing");
        }
    }

    private static void tabTo(Page page, String link) {
        for (int presses = 0;
                !link.equals(
                        page.evaluate("document.activeElement.tagName === 'A' && document.activeElement.textContent"));
                presses++) {
            assertThat(presses).as(link).isLessThan(40);
            page.keyboard().press("Tab");
        }
    }
}
