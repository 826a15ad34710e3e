package io.khlong.internal.wire.aws;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.wire.json.Json;
import io.khlong.internal.wire.shape.Bound;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Calls a service's operations from inside the server, with the checks that a client's calls get, but only its own
 * {@link Interceptor}s. It blocks, so it is not for an event loop, nor for operations that need a connection.
 */
public final class LocalClient {
    private final Endpoint endpoint;
    private final AwsRequest request;

    private LocalClient(Endpoint endpoint, AwsRequest request) {
        this.endpoint = endpoint;
        this.request = request;
    }

    /** Calls as the default account in the default region. URLs that are handed out start with {@code baseUrl}. */
    public LocalClient(AwsService service, List<Interceptor> interceptors, String baseUrl) {
        this(
                new Endpoint(service, interceptors),
                requestOf(service, Caller.DEFAULT_ACCOUNT, Caller.DEFAULT_REGION, baseUrl));
    }

    public LocalClient as(String account, String region) {
        return new LocalClient(endpoint, requestOf(endpoint.service, account, region, request.baseUrl()));
    }

    private static AwsRequest requestOf(AwsService service, String account, String region, String baseUrl) {
        return new AwsRequest(null, new Caller(account, region, service.model().signingName()), false, baseUrl);
    }

    /** For settings that the config file has and the API does not. */
    public AwsService service() {
        return endpoint.service;
    }

    public static Set<String> operationsOf(AwsService service) {
        Routes routes = new Routes(service, List.of());
        service.register(routes);
        return routes.names();
    }

    /** Throws the {@link AwsException} that a client would get. */
    public <I, O> O call(Operation<I, O> operation, I input) {
        I checked = read(operation, Json.toBytes(operation.input(), input));
        return explained(() -> handlerOf(operation).handle(checked, request).join());
    }

    /** An operation's input from its JSON form, checked against the model. */
    public <I> I read(Operation<I, ?> operation, byte[] json) {
        return explained(() -> {
            Bound<I> input = new JsonProtocol(endpoint.model, json, false).read(operation.input());
            if (!input.violations().isEmpty()) {
                endpoint.service.rejectInvalid(input.violations());
            }
            return input.value();
        });
    }

    /** Does work of the service's own, and throws its failure as the {@link AwsException} that a client would get. */
    public <T> T explained(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw requireNonNullElse(Invocation.knownError(endpoint.service, request, e), e);
        }
    }

    @SuppressWarnings("unchecked") // One operation has one pair of types.
    private <I, O> Routes.Handler<I, O> handlerOf(Operation<I, O> operation) {
        return (Routes.Handler<I, O>)
                requireNonNull(endpoint.route(operation.name())).handler();
    }
}
