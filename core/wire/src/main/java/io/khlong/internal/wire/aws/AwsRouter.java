package io.khlong.internal.wire.aws;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.HttpHandler;
import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.http.Trace;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.text.Excerpt;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.util.AsciiString;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the service, protocol and operation of a request. AWS does this by host name; here all share one port. */
public final class AwsRouter implements HttpHandler {
    static final AsciiString TARGET = AsciiString.cached("x-amz-target");

    static final Pattern ACTION = Pattern.compile("(?:^|&)Action=");
    private static final Pattern PRESIGNED_SERVICE = Pattern.compile("(?:/|%2F)([a-z0-9-]{1,64})(?:/|%2F)aws4_request");

    private final List<Endpoint> endpoints;
    private final List<Endpoint> queryEndpoints;
    private final List<RestJsonRouter> restJsonRouters;
    private final Authenticator authenticator;
    private final @Nullable String publicUrl;

    /**
     * Serves these services. A request that names none of them is refused in the manner of the first.
     *
     * @param interceptors the first is outermost
     * @param publicUrl replaces each request's Host in the URLs that are handed out
     */
    public AwsRouter(
            List<AwsService> services,
            Authenticator authenticator,
            List<Interceptor> interceptors,
            @Nullable String publicUrl) {
        this.endpoints = services.stream()
                .map(service -> new Endpoint(service, interceptors))
                .toList();
        this.queryEndpoints = endpoints.stream()
                .filter(endpoint -> endpoint.model.xmlNamespace() != null)
                .toList();
        this.restJsonRouters = endpoints.stream()
                .filter(endpoint -> endpoint.service instanceof RestJsonService)
                .map(endpoint -> new RestJsonRouter(endpoint, authenticator, publicUrl))
                .toList();
        this.authenticator = authenticator;
        this.publicUrl = publicUrl;
    }

    @Override
    public void handle(Exchange exchange) {
        String target = targetOf(exchange);
        try {
            RestJsonRouter restJson = target == null ? restJsonRouterOf(exchange) : null;
            if (restJson != null) {
                restJson.handle(exchange);
            } else if (target == null) {
                routeQuery(exchange);
            } else {
                routeJson(exchange, target);
            }
        } catch (MalformedInputException e) {
            refuse(exchange, ErrorCode.MALFORMED_QUERY.because(e.getMessage()));
        } catch (AwsException e) {
            refuse(exchange, e);
        }
    }

    @Override
    public void refuse(Exchange exchange, int status, String code, String message) {
        refuse(exchange, ErrorCode.of(code, status).because(message));
    }

    /** Null for a Query call, which some clients also give a target. */
    public static @Nullable String targetOf(Exchange exchange) {
        if (RpcV2Protocol.isSpokenBy(exchange)) {
            return RpcV2Protocol.targetOf(exchange);
        }
        String target = exchange.header(TARGET);
        return target == null || hasFormWithAction(exchange) ? null : target;
    }

    static boolean hasAction(Exchange exchange) {
        return hasFormWithAction(exchange) || ACTION.matcher(exchange.query()).find();
    }

    /** The type alone does not tell, since curl calls any body a form. */
    private static boolean hasFormWithAction(Exchange exchange) {
        byte[] body = exchange.body();
        return body.length > 0
                && Character.isLetter(body[0])
                && ACTION.matcher(new String(body, ISO_8859_1)).find();
    }

    /** Empty if the request is unsigned. */
    static String signedServiceOf(Exchange exchange) {
        Matcher presigned = PRESIGNED_SERVICE.matcher(exchange.query());
        return presigned.find()
                ? presigned.group(1)
                : exchange.path().equals(Authenticator.PAGE_PATH)
                        ? ""
                        : Caller.claimedBy(exchange, null).signingName();
    }

    /** Refuses a request that is signed for a service that is not here, and otherwise returns false. */
    private boolean refusedAsForeign(Exchange exchange) {
        String service = signedServiceOf(exchange);
        boolean foreign = !service.isEmpty()
                && endpoints.stream()
                        .noneMatch(endpoint -> endpoint.model.signingName().equals(service));
        if (foreign) {
            new ForeignProtocol(service, exchange).refuse();
        }
        return foreign;
    }

    private @Nullable RestJsonRouter restJsonRouterOf(Exchange exchange) {
        for (RestJsonRouter router : restJsonRouters) {
            if (router.claims(exchange)) {
                return router;
            }
        }
        return null;
    }

    private void refuse(Exchange exchange, AwsException error) {
        RestJsonRouter restJson = restJsonRouterOf(exchange);
        if (restJson != null) {
            restJson.refuse(exchange, error);
            return;
        }
        String target = targetOf(exchange);
        if ((target == null || endpointOf(target) == null) && refusedAsForeign(exchange)) {
            return;
        }
        WireProtocol protocol = target == null
                ? queryProtocol(exchange, queryEndpoints.get(0), new Parameters())
                : targetProtocol(requireNonNullElse(endpointOf(target), endpoints.get(0)).model, exchange);
        new Invocation(exchange, protocol).refuse(error);
    }

    private void routeJson(Exchange exchange, String target) {
        Endpoint endpoint = endpointOf(target);
        Routes.Route<?, ?> route = endpoint == null ? null : endpoint.route(target.substring(target.indexOf('.') + 1));
        if (endpoint == null || route == null) {
            String message = "The operation " + Excerpt.of(target) + " is not one that Khlong serves.";
            refuse(exchange, ErrorCode.UNKNOWN_OPERATION.because(message));
            return;
        }
        exchange.trace().routed(endpoint.model.signingName(), route.operation().name());
        Parameters parameters = exchange.query().isEmpty() ? null : parametersOfUrl(exchange);
        Caller caller = authenticator.identify(
                exchange, endpoint.service, route.operation().name(), parameters);
        new Invocation(exchange, targetProtocol(endpoint.model, exchange))
                .run(endpoint.service, route, new AwsRequest(exchange, caller, false, publicUrl));
    }

    private static WireProtocol targetProtocol(ServiceModel service, Exchange exchange) {
        return RpcV2Protocol.isSpokenBy(exchange)
                ? new RpcV2Protocol(service, exchange.body())
                : JsonProtocol.of(service, exchange);
    }

    private @Nullable Endpoint endpointOf(String target) {
        for (Endpoint endpoint : endpoints) {
            // A page posts every call to one path, so it names a REST operation by a target too.
            String prefix = endpoint.service instanceof RestJsonService
                    ? endpoint.model.signingName()
                    : endpoint.model.targetPrefix();
            if (prefix != null && target.startsWith(prefix) && target.startsWith(".", prefix.length())) {
                return endpoint;
            }
        }
        return null;
    }

    private void routeQuery(Exchange exchange) {
        Parameters parameters = parametersOfUrl(exchange);
        parameters.addForm(exchange.body());
        String action = parameters.get("Action");
        if (action == null) {
            if (!refusedAsForeign(exchange)) {
                exchange.respond(Response.text(404, "text/xml", "<UnknownOperationException/>\n"));
            }
            return;
        }
        Caller claimed = Caller.claimedBy(exchange, parameters);
        String version = parameters.get("Version");
        Endpoint endpoint = queryEndpointOf(exchange.path(), claimed, version, action);
        // A script may sign for a service of any name, so a call that is plainly one of ours is served all the same.
        boolean ours = version == null
                ? endpoint.route(action) != null
                : endpoint.model.apiVersion().equals(version);
        if (!ours && refusedAsForeign(exchange)) {
            return;
        }
        Invocation invocation = new Invocation(exchange, queryProtocol(exchange, endpoint, parameters));
        try {
            Routes.Route<?, ?> route = endpoint.route(action);
            exchange.trace()
                    .routed(
                            endpoint.model.signingName(),
                            route == null ? Trace.UNKNOWN : route.operation().name());
            Caller caller = authenticator.identify(exchange, endpoint.service, action, parameters);
            if (route == null) {
                throw invalidAction(action);
            }
            if (endpoint.service.ownsPath(exchange.path())) {
                endpoint.service.applyPath(exchange.path(), action, parameters);
            }
            invocation.run(endpoint.service, route, new AwsRequest(exchange, caller, true, publicUrl));
        } catch (AwsException e) {
            invocation.refuse(e);
        }
    }

    public static AwsException invalidAction(String action) {
        return ErrorCode.INVALID_ACTION.because(
                "The action " + Excerpt.of(action) + " is not valid for this endpoint.");
    }

    private Endpoint queryEndpointOf(String path, Caller caller, @Nullable String version, String action) {
        List<Predicate<Endpoint>> signalsByStrength = List.of(
                endpoint -> endpoint.model.signingName().equals(caller.signingName()),
                endpoint -> endpoint.model.apiVersion().equals(version),
                endpoint -> endpoint.service.ownsPath(path),
                endpoint -> endpoint.route(action) != null);
        for (Predicate<Endpoint> signal : signalsByStrength) {
            for (Endpoint endpoint : queryEndpoints) {
                if (signal.test(endpoint)) {
                    return endpoint;
                }
            }
        }
        return queryEndpoints.get(0);
    }

    private static WireProtocol queryProtocol(Exchange exchange, Endpoint endpoint, Parameters parameters) {
        // A list of types is a library's default, as in "application/json, text/plain, */*", and not a wish.
        boolean wantsJson = "application/json".equalsIgnoreCase(exchange.header(HttpHeaderNames.ACCEPT));
        return new QueryProtocol(requireNonNull(endpoint.model.xmlNamespace()), parameters, wantsJson);
    }

    static Parameters parametersOfUrl(Exchange exchange) {
        Parameters parameters = new Parameters();
        parameters.addForm(exchange.query().getBytes(ISO_8859_1));
        return parameters;
    }
}
