package io.khlong.internal.system.console;

import static io.khlong.internal.system.support.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.TestServer;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium from the PATH, shared by all test classes. Without it they are skipped. */
final class Browser implements ExecutionCondition, BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    private static final Pattern STARTED = Pattern.compile("started successfully on port (\\d+)");
    private static final List<String> FLAGS = List.of(
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--force-prefers-reduced-motion",
            "--window-size=1280,1400",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");

    private final Optional<Path> browser = onPath("chromium", "chromium-browser", "google-chrome");
    private final Optional<Path> program = onPath("chromedriver");
    private RemoteWebDriver driver;

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        if (browser.isPresent() && program.isPresent()) {
            return ConditionEvaluationResult.enabled("There is a browser.");
        }
        String why = "Skipping the console's browser tests: chromium and chromedriver are not both on the PATH.";
        System.err.println(why);
        return ConditionEvaluationResult.disabled(why);
    }

    private record Running(Process process, RemoteWebDriver driver) implements AutoCloseable {
        @Override
        public void close() {
            try {
                driver.quit();
            } finally {
                end(process);
            }
        }
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        driver = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Running.class, key -> start(), Running.class)
                .driver();
    }

    private Running start() {
        try {
            Process process = new ProcessBuilder(program.orElseThrow().toString(), "--port=0")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                return new Running(process, connect(process));
            } catch (RuntimeException e) {
                end(process);
                throw e;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void end(Process process) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
    }

    private RemoteWebDriver connect(Process process) throws IOException {
        String port = process.inputReader(UTF_8)
                .lines()
                .map(STARTED::matcher)
                .filter(Matcher::find)
                .findFirst()
                .orElseThrow()
                .group(1);
        List<String> flags = new ArrayList<>(FLAGS);
        if ("root".equals(System.getProperty("user.name"))) {
            // It will not start as root otherwise.
            flags.add("--no-sandbox");
        }
        var wanted = new ImmutableCapabilities(
                "goog:chromeOptions",
                Map.of("binary", browser.orElseThrow().toString(), "args", flags),
                "goog:loggingPrefs",
                Map.of("browser", "SEVERE"));
        return new RemoteWebDriver(URI.create("http://127.0.0.1:" + port).toURL(), wanted, false);
    }

    private static Optional<Path> onPath(String... names) {
        return Stream.of(names)
                .flatMap(name -> Pattern.compile(File.pathSeparator)
                        .splitAsStream(System.getenv("PATH"))
                        .map(folder -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
    }

    void open(String url) {
        driver.get(url);
    }

    /** Opens a page of the console in an account, such as {@code queue/orders}, with no notice left from another. */
    void visit(TestServer server, Aws aws, String place) {
        run("document.getElementById('notices')?.replaceChildren()");
        open(server.endpoint() + "/_khlong/#/" + place + (place.contains("?") ? "&" : "?") + "region=us-east-1&account="
                + aws.account);
    }

    void reload() {
        driver.navigate().refresh();
    }

    void back() {
        driver.navigate().back();
    }

    /** Presses keys, wherever the focus is. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    /** Presses Tab until the focus is on an element whose text, label or field name is this. */
    void tabTo(String name) {
        String isThere = "const at = document.activeElement;"
                + "return [at.textContent.trim(), at.ariaLabel, at.name].includes(arguments[0])";
        for (int presses = 0; !Boolean.TRUE.equals(driver.executeScript(isThere, name)); presses++) {
            assertThat(presses).as("presses of Tab to reach " + name).isLessThan(80);
            press(org.openqa.selenium.Keys.TAB);
        }
    }

    /** Clicks the last button, link or row with this text, which is the one in the dialog if there is one. */
    void click(String text) {
        String named = "[normalize-space()='" + text + "']";
        clickLast(By.xpath("//button" + named + " | //a" + named + " | //a[.//b" + named + "] | //summary[*" + named
                + "] | //label" + named));
    }

    void clickOn(String selector) {
        clickLast(By.cssSelector(selector));
    }

    private void clickLast(By by) {
        eventually(() -> {
            List<WebElement> found = driver.findElements(by);
            assertThat(found).as(by.toString()).isNotEmpty();
            found.get(found.size() - 1).click();
        });
    }

    /** Sets a field's value outright, since the driver cannot type emoji. */
    void fill(String selector, String value) {
        eventually(() -> driver.executeScript(
                "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))",
                driver.findElement(By.cssSelector(selector)),
                value));
    }

    /** Fills the open dialog with pairs of a field's name and its value, and waits for its action to succeed. */
    void submit(String... namesAndValues) {
        attempt(namesAndValues);
        eventually(() -> assertThat(textOf("dialog form")).isEmpty());
    }

    /** The same for an action that is to end in an error or a warning, so it waits for nothing. */
    void attempt(String... namesAndValues) {
        for (int i = 0; i < namesAndValues.length; i += 2) {
            fill("dialog [name=" + namesAndValues[i] + "]", namesAndValues[i + 1]);
        }
        clickOn("dialog form button:not([type])");
    }

    /** Waits for the newest notice to have all these texts. */
    void expectNotice(String... texts) {
        expect(".notice:last-child", texts);
    }

    void expectAlert(String... texts) {
        expect("dialog [role=alert]", texts);
    }

    void search(String text) {
        fill("input[type=search]", text);
    }

    /** Waits until the elements that match have all these texts between them. */
    void expect(String selector, String... texts) {
        eventually(() -> assertThat(textOf(selector)).contains(texts));
    }

    String textOf(String selector) {
        return (String) driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent).join('\\n')",
                selector);
    }

    int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    Object run(String script) {
        return driver.executeScript(script);
    }

    /** Script errors and breaches of the content policy since the last call. Refused requests are not among them. */
    List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    /** The page would go on asking a server that has stopped. */
    /** No test may leave an error on the page, or have a user's text become markup. */
    @Override
    public void afterEach(ExtensionContext context) {
        assertThat(errors()).isEmpty();
        assertThat(count("main img, main script, dialog img, dialog script")).isZero();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (driver != null) {
            open("about:blank");
        }
    }
}
