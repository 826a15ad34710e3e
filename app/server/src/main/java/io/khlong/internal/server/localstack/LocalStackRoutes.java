package io.khlong.internal.server.localstack;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.kit.admin.AdminRoute.Access;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.server.localstack.InitScript.Stage;
import io.khlong.internal.server.localstack.InitScripts.Progress;
import io.khlong.internal.wire.http.Response;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.JsonNodeFactory;

/** The routes under {@code /_localstack/}. Scripts grep them for text such as {@code "sqs": "running"}, so the spaces matter. */
public final class LocalStackRoutes {
    private static final String PREFIX = "/_localstack/";
    private static final String STAGE_PREFIX = PREFIX + "init/";

    private final Engine engine;
    private final InitScripts scripts;
    private final List<ServicePlugin> plugins;
    private final String version;
    private final long startedAtNanos = System.nanoTime();
    private final UUID session = new UUID(
            ThreadLocalRandom.current().nextLong(), ThreadLocalRandom.current().nextLong());

    public LocalStackRoutes(Engine engine, InitScripts scripts, List<ServicePlugin> plugins, String version) {
        this.engine = engine;
        this.scripts = scripts;
        this.plugins = plugins;
        this.version = version;
    }

    public List<AdminRoute> all() {
        AdminRoute.Handler answer = this::answer;
        return List.of(
                new AdminRoute("GET", PREFIX + "health", Access.PUBLIC, answer),
                new AdminRoute("GET", PREFIX + "info", Access.ACCOUNT, answer),
                new AdminRoute("GET", PREFIX + "init", Access.ACCOUNT, answer),
                new AdminRoute("GET", STAGE_PREFIX + "*", Access.ACCOUNT, answer));
    }

    private CompletableFuture<Response> answer(AdminRequest request) {
        String path = request.exchange().path();
        return completedFuture(
                switch (path.substring(PREFIX.length())) {
                    case "health" -> health(request);
                    case "info" -> info();
                    case "init" -> stages();
                    default -> stage(path.substring(STAGE_PREFIX.length()));
                });
    }

    private Response health(AdminRequest request) {
        boolean ready = engine.isReady() && !scripts.delays(request.exchange());
        String services = plugins.stream()
                .map(ServicePlugin::name)
                .sorted()
                .map(service -> "\"" + service + "\": \"" + (ready ? "running" : "starting") + "\"")
                .collect(Collectors.joining(", "));
        return json(
                ready, "{\"services\": {" + services + "}, \"edition\": \"khlong\", \"version\": \"" + version + "\"}");
    }

    private Response info() {
        String now = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                Instant.now().truncatedTo(ChronoUnit.SECONDS).atOffset(ZoneOffset.UTC));
        return json(
                true,
                "{\"version\": \"" + version + "\", \"edition\": \"khlong\", \"is_license_activated\": false, "
                        + "\"session_id\": \"" + session + "\", \"system\": "
                        + quoted(System.getProperty("os.name").toLowerCase(Locale.ROOT))
                        + ", \"server_time_utc\": \"" + now + "\", \"uptime\": "
                        + (System.nanoTime() - startedAtNanos) / 1_000_000_000 + "}");
    }

    private Response stages() {
        List<Progress> all = scripts.progress();
        String completed = Stream.of(Stage.values())
                .map(stage -> "\"" + stage + "\": " + isComplete(stage, all))
                .collect(Collectors.joining(", ", "{", "}"));
        return report(completed, all.stream());
    }

    private Response stage(String name) {
        Stage stage = Stream.of(Stage.values())
                .filter(each -> each.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> AdminReplies.NOT_FOUND.because("The stages are boot, start, ready and shutdown."));
        List<Progress> all = scripts.progress();
        return report(
                String.valueOf(isComplete(stage, all)),
                all.stream().filter(each -> each.script().stage() == stage));
    }

    private boolean isComplete(Stage stage, List<Progress> all) {
        return stage != Stage.SHUTDOWN
                && (stage != Stage.READY || engine.isReady())
                && all.stream().allMatch(each -> each.script().stage().compareTo(stage) > 0 || each.hasEnded());
    }

    private Response report(String completed, Stream<Progress> shown) {
        String list = shown.map(each -> "{\"stage\": \"" + each.script().stage() + "\", \"name\": "
                        + quoted(each.script().name()) + ", \"state\": \"" + each.state() + "\"}")
                .collect(Collectors.joining(", "));
        return json(engine.isReady(), "{\"completed\": " + completed + ", \"scripts\": [" + list + "]}");
    }

    private static String quoted(String text) {
        return JsonDocuments.write(JsonNodeFactory.instance.stringNode(text));
    }

    private static Response json(boolean ready, String document) {
        return Response.text(ready ? 200 : 503, "application/json", document + "\n");
    }
}
