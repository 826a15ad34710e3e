package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.http.BodyException;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.shape.Bound;
import io.netty.util.AsciiString;
import java.lang.System.Logger.Level;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One call of an operation: read the input, run the handler, answer in the caller's protocol. */
record Invocation(Exchange exchange, WireProtocol protocol) {
    private static final System.Logger LOG = System.getLogger(Invocation.class.getName());
    static final AsciiString REQUEST_ID = AsciiString.cached("x-amzn-RequestId");

    /** The status that proxies log for it. It is no fault of the server's, so it must not count as a 5xx. */
    private static final ErrorCode CLIENT_LEFT = ErrorCode.of("ClientClosedRequest", 499);

    <I, O> void run(AwsService service, Routes.Route<I, O> route, AwsRequest request) {
        try {
            trace(request.caller(), null);
            Bound<I> input = protocol.read(route.operation().input());
            if (!input.violations().isEmpty()) {
                service.rejectInvalid(input.violations());
            }
            if (exchange.trace().isDetailed()) {
                trace(request.caller(), service.resourceOf(route.operation(), input.value(), request.caller()));
            }
            var unused = route.handler().handle(input.value(), request).whenComplete((output, failure) -> {
                if (failure == null) {
                    route.responder().respond(this, service, request, output);
                } else {
                    refuse(errorFor(service, route.operation().name(), request, failure));
                }
            });
        } catch (RuntimeException e) {
            refuse(errorFor(service, route.operation().name(), request, e));
        }
    }

    private void trace(Caller caller, @Nullable Resource resource) {
        exchange.trace().identified(caller.account(), caller.keyId(), resource == null ? null : resource.arn());
    }

    void refuse(AwsException error) {
        String requestId = protocol.requestId();
        exchange.trace().concluded(requestId, error.code().shape());
        exchange.respond(protocol.finished(protocol.error(error, requestId), requestId));
    }

    void stream(Operation<?, ?> operation, AwsService service, AwsRequest request, EventSource events) {
        if (protocol instanceof JsonProtocol json) {
            String requestId = newRequestId();
            exchange.trace().concluded(requestId, null);
            new EventPump(json, events, failure -> errorFor(service, operation.name(), request, failure))
                    .start(exchange, requestId);
        } else {
            events.close();
            refuse(AwsRouter.invalidAction(operation.name()));
        }
    }

    <O> void succeed(Operation<?, O> operation, O output) {
        String requestId = protocol.requestId();
        exchange.trace().concluded(requestId, null);
        try {
            exchange.respond(protocol.finished(protocol.result(operation, output, requestId), requestId));
        } catch (RuntimeException | OutOfMemoryError e) {
            refuse(internalFailure(operation.name(), e));
        }
    }

    static AwsException errorFor(AwsService service, String operation, AwsRequest request, Throwable failure) {
        AwsException error = knownError(service, request, failure);
        return error == null ? internalFailure(operation, Failures.causeOf(failure)) : error;
    }

    static @Nullable AwsException knownError(AwsService service, AwsRequest request, Throwable failure) {
        Throwable cause = Failures.causeOf(failure);
        if (cause instanceof CancellationException) {
            // Nobody reads this, but the exchange holds memory until it is answered.
            return CLIENT_LEFT.because("The client has left.");
        }
        if (cause instanceof BodyException fault) {
            return ErrorCode.of(fault.code(), fault.status()).because(String.valueOf(fault.getMessage()));
        }
        return cause instanceof AwsException own ? own : service.explain(cause, request);
    }

    private static AwsException internalFailure(String operation, Throwable cause) {
        LOG.log(Level.ERROR, operation + " failed", cause);
        return ErrorCode.INTERNAL_FAILURE.because("The request failed inside Khlong. The server's log has the cause.");
    }

    static String newRequestId() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }
}
