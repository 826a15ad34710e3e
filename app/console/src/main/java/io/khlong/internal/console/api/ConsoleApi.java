package io.khlong.internal.console.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.plugin.console.AdminApi;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.Scopes;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.wire.http.Response;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** The questions that the page asks. None changes anything: the page acts through the AWS APIs, like any client. */
public record ConsoleApi(StatusCollector statuses, List<ResourceKind<?>> kinds) {
    public static final String PREFIX = "/_khlong/console/api/";

    record Kinds(List<String> kinds) {}

    public CompletableFuture<Response> answer(AdminRequest request) {
        return viewFor(request).thenApplyAsync(AdminApi::json, statuses.background());
    }

    private CompletableFuture<? extends Record> viewFor(AdminRequest request) {
        String[] path = request.exchange().path().substring(PREFIX.length()).split("/", 2);
        String view = path.length == 2 ? path[1] : "";
        if (path.length == 1 && path[0].equals("scopes")) {
            return Scopes.of(statuses.engine(), kinds, request);
        }
        if (path.length == 1 && path[0].equals("kinds")) {
            return completedFuture(
                    new Kinds(kinds.stream().map(ResourceKind::name).toList()));
        }
        if (path.length == 1 && path[0].equals("overview")) {
            return overview(request);
        }
        ResourceKind<?> kind = kinds.stream()
                .filter(each -> each.name().equals(path[0]))
                .findFirst()
                .orElseThrow(() -> AdminReplies.NOT_FOUND.because("There is no such route."));
        return kind.view(view, ViewRequest.about(kind, statuses.engine(), request));
    }

    private CompletableFuture<Overview> overview(AdminRequest request) {
        String exact = request.parameter("name");
        String search = ViewRequest.searchIn(request).toLowerCase(Locale.ROOT);
        Predicate<String> wanted = exact != null
                ? exact::equals
                : name -> name.toLowerCase(Locale.ROOT).contains(search);
        return new OverviewMaker(statuses, kinds, request.account(), request.region(), wanted).make();
    }
}
