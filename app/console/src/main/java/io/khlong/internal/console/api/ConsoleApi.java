package io.khlong.internal.console.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.plugin.console.AdminApi;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.ResourceParts;
import io.khlong.internal.plugin.console.Scopes;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.wire.http.Response;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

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
                    new Kinds(Stream.concat(kinds.stream().map(ResourceKind::name), parts().map(ResourceParts::name))
                            .toList()));
        }
        if (path.length == 1 && path[0].equals("overview")) {
            return inventory(request)
                    .thenApplyAsync(found -> OverviewMaker.make(found, wantedBy(request)), statuses.background());
        }
        if (path.length == 1 && path[0].equals("map")) {
            return inventory(request)
                    .thenApplyAsync(found -> ResourceMap.of(found, wantedBy(request)), statuses.background());
        }
        if (path.length == 1 && path[0].equals("crowd")) {
            String id = request.required("id");
            String within = requireNonNullElse(request.parameter("within"), "");
            return inventory(request)
                    .thenApplyAsync(
                            found ->
                                    ResourceMap.membersOf(id, found, wantedBy(request), WantedNames.containing(within)),
                            statuses.background());
        }
        if (path.length == 1 && path[0].equals("neighbours")) {
            String kind = request.required("kind");
            String name = request.required("name");
            return inventory(request).thenApplyAsync(found -> Neighbours.of(found, kind, name), statuses.background());
        }
        if (path.length == 1 && path[0].equals("health")) {
            return completedFuture(ServerHealth.of(statuses.engine()));
        }
        Optional<? extends ResourceParts<?>> part =
                parts().filter(each -> each.name().equals(path[0])).findFirst();
        if (path.length == 1 && part.isPresent()) {
            return part.get().view(statuses.engine(), request);
        }
        ResourceKind<?> kind = kinds.stream()
                .filter(each -> each.name().equals(path[0]))
                .findFirst()
                .orElseThrow(() -> AdminReplies.NOT_FOUND.because("There is no such route."));
        return kind.view(view, ViewRequest.about(kind, statuses.engine(), request));
    }

    private Stream<ResourceParts<?>> parts() {
        return kinds.stream().flatMap(kind -> kind.parts().stream());
    }

    private CompletableFuture<Inventory> inventory(AdminRequest request) {
        return new Inventory(statuses, request.account(), request.region()).fill(kinds, wantedBy(request));
    }

    private static WantedNames wantedBy(AdminRequest request) {
        String exact = request.parameter("name");
        return exact != null ? WantedNames.exactly(exact) : WantedNames.containing(ViewRequest.searchIn(request));
    }
}
