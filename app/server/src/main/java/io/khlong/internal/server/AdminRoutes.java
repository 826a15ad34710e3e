package io.khlong.internal.server;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.kit.admin.AdminCaller;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.kit.auth.Authorizer;
import io.khlong.internal.plugin.console.AdminApi;
import io.khlong.internal.wire.aws.Authenticator;
import io.khlong.internal.wire.aws.RestClaims;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.HttpHandler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Serves the table of routes outside the AWS APIs, behind its guards, and passes every other request on to the services. */
final class AdminRoutes implements HttpHandler {
    static final String OWN_PREFIX = "/_khlong/";

    private final Map<String, List<AdminRoute>> exact = new HashMap<>();
    private final List<Prefixed> longestFirst = new ArrayList<>();
    private final OriginGuard origins;
    private final @Nullable Authorizer authorizer;
    private final HttpHandler services;
    private final RestClaims claims;
    private final HttpHandler rest;

    private record Prefixed(String prefix, AdminRoute route) {}

    /** The authorizer is null on a server without keys. */
    AdminRoutes(
            List<AdminRoute> table,
            OriginGuard origins,
            @Nullable Authorizer authorizer,
            HttpHandler services,
            RestClaims claims,
            HttpHandler rest) {
        this.origins = origins;
        this.authorizer = authorizer;
        this.services = services;
        this.claims = claims;
        this.rest = rest;
        for (AdminRoute route : table) {
            String path = route.path();
            if (path.endsWith("*")) {
                longestFirst.add(new Prefixed(path.substring(0, path.length() - 1), route));
            } else {
                exact.computeIfAbsent(path, unused -> new ArrayList<>()).add(route);
            }
        }
        longestFirst.sort(Comparator.comparingInt(prefixed -> -prefixed.prefix().length()));
    }

    /** No bucket's name starts with an underscore, and a route here can be signed for any service. */
    @Override
    public boolean isRest(Exchange head) {
        return RestClaims.isFromPage(head)
                || switch (claims.claim(head)) {
                    case NONE -> false;
                    case BY_HOST -> true;
                    case BY_SIGNATURE -> !head.path().startsWith("/_");
                    case BY_DEFAULT ->
                        !head.path().startsWith("/_")
                                && !exact.containsKey(head.path())
                                && under(head.path(), head.method()) == null;
                };
    }

    @Override
    public void handle(Exchange exchange) {
        if (exchange.isRest()) {
            if (RestClaims.isFromPage(exchange)
                    ? origins.admits(exchange, AdminRoute.Access.ACCOUNT)
                    : origins.admitsToBuckets(exchange)) {
                rest.handle(exchange);
            }
            return;
        }
        String path = exchange.path();
        List<AdminRoute> atPath = exact.get(path);
        AdminRoute route = atPath == null ? under(path, exchange.method()) : among(atPath, exchange.method());
        if (!origins.admits(exchange, route == null ? null : route.access())) {
            return;
        }
        if (path.equals(Authenticator.PAGE_PATH) && exchange.method().equals("POST")) {
            services.handle(exchange);
        } else if (route != null) {
            serve(route, exchange);
        } else if (atPath != null) {
            String allowed = atPath.stream().map(AdminRoute::method).collect(Collectors.joining(", "));
            exchange.respond(AdminReplies.error(405, "Use " + allowed + ".").header("Allow", allowed));
        } else if (path.startsWith(OWN_PREFIX)) {
            exchange.respond(AdminReplies.error(404, "There is no such route."));
        } else {
            services.handle(exchange);
        }
    }

    @Override
    public void refuse(Exchange exchange, int status, String code, String message) {
        if (!exchange.isRest() && exchange.path().startsWith(AdminApi.PREFIX)) {
            exchange.respond(AdminReplies.error(status, message));
        } else {
            (exchange.isRest() ? rest : services).refuse(exchange, status, code, message);
        }
    }

    private void serve(AdminRoute route, Exchange exchange) {
        var unused = completedFuture(route.handler())
                .thenCompose(handler -> handler.handle(new AdminRequest(exchange, callerOf(route, exchange))))
                .exceptionally(AdminReplies::failure)
                .thenAccept(exchange::respond);
    }

    private AdminCaller callerOf(AdminRoute route, Exchange exchange) {
        return authorizer == null || route.access() == AdminRoute.Access.PUBLIC
                ? AdminCaller.ANYONE
                : authorizer.admit(exchange, route.access());
    }

    private @Nullable AdminRoute under(String path, String method) {
        for (Prefixed prefixed : longestFirst) {
            if (path.startsWith(prefixed.prefix()) && takes(prefixed.route(), method)) {
                return prefixed.route();
            }
        }
        return null;
    }

    private static @Nullable AdminRoute among(List<AdminRoute> routes, String method) {
        return routes.stream().filter(route -> takes(route, method)).findFirst().orElse(null);
    }

    private static boolean takes(AdminRoute route, String method) {
        return route.method().equals(method)
                || route.method().equals(AdminRoute.ANY_METHOD)
                || (route.method().equals("GET") && method.equals("HEAD"));
    }
}
