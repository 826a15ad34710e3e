package io.khlong.internal.console;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.console.api.ConsoleApi;
import io.khlong.internal.console.api.ServerRoutes;
import io.khlong.internal.console.metrics.Metrics;
import io.khlong.internal.console.requests.RequestMonitor;
import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.kit.admin.AdminRoute.Access;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.SerialRequests;
import io.khlong.internal.plugin.console.SeriesSource;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.Response;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The routes of the console, the metrics and the request log. Each loads its code at first use. */
public final class ConsoleRoutes implements AutoCloseable {

    private final ExecutorService background;
    private final StatusCollector statuses;
    private final RequestMonitor requests;
    private final String version;
    private final Predicate<Exchange> ready;
    private final SerialRequests questions;
    private final SerialRequests scrapes;
    private final List<ServicePlugin> plugins;

    public ConsoleRoutes(
            Engine engine,
            List<ServicePlugin> plugins,
            RequestMonitor requests,
            String version,
            Predicate<Exchange> ready) {
        this.ready = ready;
        // A single thread, which ends when idle, so that the console takes little from the server's real work.
        background = new DaemonThreads("khlong-console").pool(1);
        this.statuses = new StatusCollector(engine, background);
        this.requests = requests;
        this.version = version;
        this.questions = new SerialRequests(background);
        this.scrapes = new SerialRequests(background);
        this.plugins = plugins;
    }

    public StatusCollector statuses() {
        return statuses;
    }

    private List<ResourceKind<?>> kinds() {
        return plugins.stream()
                .flatMap(plugin -> plugin.resourceKinds().stream())
                .toList();
    }

    private List<SeriesSource<?>> sources() {
        return plugins.stream()
                .flatMap(plugin -> plugin.seriesSources().stream())
                .toList();
    }

    public List<AdminRoute> all() {
        return Stream.concat(own().stream(), new ServerRoutes(statuses, this::kinds, version, ready).table().stream())
                .toList();
    }

    private List<AdminRoute> own() {
        AdminRoute.Handler page = this::page;
        return List.of(
                new AdminRoute("GET", "/_khlong", Access.ACCOUNT, page),
                new AdminRoute("GET", "/_khlong/", Access.ACCOUNT, page),
                new AdminRoute("GET", Assets.PREFIX + "*", Access.ACCOUNT, page),
                new AdminRoute(
                        "GET",
                        "/_khlong/metrics",
                        Access.ACCOUNT,
                        request -> scrapes.join(
                                request,
                                () -> new Metrics(
                                                statuses,
                                                kinds(),
                                                sources(),
                                                requests.counts(),
                                                ready.test(request.exchange()))
                                        .scrape(request))),
                new AdminRoute("POST", "/_khlong/request-log", Access.SERVER, this::switchRequestLog));
    }

    private CompletableFuture<Response> page(AdminRequest request) {
        String path = request.exchange().path();
        if (path.startsWith(ConsoleApi.PREFIX)) {
            return questions.join(request, () -> new ConsoleApi(statuses, kinds()).answer(request));
        }
        if (path.equals("/_khlong")) {
            // Relative, like every URL in the page, so that it works behind a proxy that adds a path.
            return completedFuture(Response.text(302, "text/plain", "").header("Location", "_khlong/"));
        }
        String name = path.startsWith(Assets.PREFIX) ? path.substring(Assets.PREFIX.length()) : "index.html";
        return CompletableFuture.supplyAsync(() -> Assets.read(name), statuses.background());
    }

    private CompletableFuture<Response> switchRequestLog(AdminRequest request) {
        String enabled = request.required("enabled");
        if (!enabled.equals("true") && !enabled.equals("false")) {
            throw AdminReplies.BAD_REQUEST.because("The parameter enabled must be true or false.");
        }
        requests.setLogging(Boolean.parseBoolean(enabled));
        return completedFuture(
                AdminReplies.json(200, json -> json.writeBooleanProperty("enabled", requests.isLogging())));
    }

    @Override
    public void close() {
        background.shutdown();
    }
}
