package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.Trace;
import io.khlong.internal.wire.rest.RestCall;
import io.khlong.internal.wire.rest.RestRoute;
import io.khlong.internal.wire.rest.RestRoutes;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.text.Excerpt;
import org.jspecify.annotations.Nullable;

/** Serves one REST-JSON API, from requests whose bodies have been read whole. */
final class RestJsonRouter {
    private final Endpoint endpoint;
    private final RestJsonService service;
    private final Authenticator authenticator;
    private final @Nullable String publicUrl;
    private volatile @Nullable RestRoutes routes;

    RestJsonRouter(Endpoint endpoint, Authenticator authenticator, @Nullable String publicUrl) {
        this.endpoint = endpoint;
        this.service = (RestJsonService) endpoint.service;
        this.authenticator = authenticator;
        this.publicUrl = publicUrl;
    }

    /** A request is the API's if it is signed for it, or is unsigned and has one of its paths. */
    boolean claims(Exchange exchange) {
        if (exchange.path().length() <= 1
                || exchange.header(AwsRouter.TARGET) != null
                || AwsRouter.hasAction(exchange)) {
            return false;
        }
        String signedFor = Caller.claimedBy(exchange, null).signingName();
        return signedFor.isEmpty() ? service.ownsPath(exchange.path()) : signedFor.equals(endpoint.model.signingName());
    }

    void handle(Exchange exchange) {
        try {
            route(exchange);
        } catch (MalformedInputException e) {
            refuse(exchange, ErrorCode.MALFORMED_QUERY.because(e.getMessage()));
        } catch (AwsException e) {
            refuse(exchange, e);
        }
    }

    private void route(Exchange exchange) {
        RestCall call = new RestCall(exchange, exchange.path(), Invocation.newRequestId());
        RestRoute found = restRoutes().find(call);
        Routes.Route<?, ?> route = found == null ? null : endpoint.route(found.operation());
        exchange.trace().routed(endpoint.model.signingName(), found == null ? Trace.UNKNOWN : found.operation());
        if (found == null || route == null) {
            String operation =
                    found == null ? exchange.method() + " " + Excerpt.of(exchange.path()) : found.operation();
            throw ErrorCode.UNKNOWN_OPERATION.because(
                    "The operation " + operation + " is not one that Khlong serves. " + service.scope());
        }
        Caller caller = authenticator.identify(
                exchange,
                service,
                found.operation(),
                exchange.query().isEmpty() ? null : AwsRouter.parametersOfUrl(exchange));
        new Invocation(exchange, new RestJsonProtocol(call, found.status()))
                .run(service, route, new AwsRequest(exchange, caller, false, publicUrl));
    }

    private RestRoutes restRoutes() {
        RestRoutes known = routes;
        if (known == null) {
            known = new RestRoutes(service.restRoutes());
            routes = known;
        }
        return known;
    }

    void refuse(Exchange exchange, AwsException error) {
        String requestId = Invocation.newRequestId();
        exchange.trace().concluded(requestId, error.code().shape());
        exchange.respond(RestJsonProtocol.errorOf(error).header(Invocation.REQUEST_ID, requestId));
    }
}
