package io.khlong.internal.wire.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.HttpHandler;
import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.http.Trace;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.query.XmlSink;
import io.khlong.internal.wire.rest.RestCall;
import io.khlong.internal.wire.rest.RestRoute;
import io.khlong.internal.wire.rest.RestRoutes;
import io.khlong.internal.wire.rest.RestXmlInput;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds and runs the operation of a request that {@link RestClaims} gives to S3. */
public final class RestRouter implements HttpHandler {
    /** Enough to delete 1,000 objects with the longest keys. */
    private static final int MAX_DOCUMENT_BYTES = 4 << 20;

    private static final ErrorCode NOT_IMPLEMENTED = ErrorCode.of("NotImplemented", 501);
    private static final ErrorCode METHOD_NOT_ALLOWED = ErrorCode.of("MethodNotAllowed", 405);
    private static final byte[] NO_DOCUMENT = new byte[0];

    private final RestService service;
    private final Endpoint endpoint;
    private final Authenticator authenticator;
    private final VirtualHosts hosts;
    private final @Nullable String publicUrl;
    private volatile @Nullable RestRoutes routes;

    /** The parameters are as an {@link AwsRouter}'s. */
    public RestRouter(
            RestService service,
            Authenticator authenticator,
            List<Interceptor> interceptors,
            VirtualHosts hosts,
            @Nullable String publicUrl) {
        this.service = service;
        this.endpoint = new Endpoint(service, interceptors);
        this.authenticator = authenticator;
        this.hosts = hosts;
        this.publicUrl = publicUrl;
    }

    @Override
    public void handle(Exchange exchange) {
        if (RestClaims.isFromPage(exchange)) {
            handleForPage(exchange);
            return;
        }
        if (RestClaims.isS3Control(exchange)) {
            refuseS3Control(exchange);
            return;
        }
        String bucket = hosts.bucketIn(exchange.header(HttpHeaderNames.HOST));
        String path = bucket == null ? exchange.path() : "/" + bucket + exchange.path();
        RestCall call;
        try {
            call = new RestCall(exchange, path, RestXmlProtocol.newRequestId());
        } catch (MalformedInputException e) {
            refuse(exchange, 400, "InvalidURI", e.getMessage());
            return;
        }
        RestXmlProtocol protocol = new RestXmlProtocol(service, call);
        boolean preflight = exchange.method().equals("OPTIONS");
        if (!preflight && exchange.header(HttpHeaderNames.ORIGIN) == null) {
            route(call, protocol);
            return;
        }
        var unused = service.allowOrigin(call).whenComplete((allowed, failure) -> {
            if (!preflight) {
                // A handler may reserve memory for its reply only on the connection's loop.
                exchange.loop().execute(() -> route(call, protocol));
                return;
            }
            exchange.trace().routed(endpoint.model.signingName(), "Preflight");
            if (failure == null) {
                exchange.trace().concluded(call.requestId(), null);
                exchange.respond(protocol.finished(Response.bytes(200, NO_DOCUMENT), call.requestId()));
            } else {
                fail(call, protocol, failure);
            }
        });
    }

    /** The page is the server's own, so no bucket's CORS rules apply. */
    private void handleForPage(Exchange exchange) {
        RestCall call;
        try {
            Parameters query = AwsRouter.parametersOfUrl(exchange);
            String key = query.get("key");
            String path = segmentOf(query.get("bucket")) + (key == null ? "" : segmentOf(key));
            call = new RestCall(exchange, path, RestXmlProtocol.newRequestId());
        } catch (MalformedInputException e) {
            refuse(exchange, 400, "InvalidURI", e.getMessage());
            return;
        }
        // A browser adds the key's password to any page's request, so no other page may embed the reply.
        call.addReplyHeader("Cross-Origin-Resource-Policy", "same-origin");
        route(call, new RestXmlProtocol(service, call));
    }

    /** An empty key would make a call on an object into one on its bucket. */
    private static String segmentOf(@Nullable String name) {
        if (name == null || name.isEmpty()) {
            throw new MalformedInputException("The parameter bucket is required, and neither it nor key can be empty");
        }
        return "/" + URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    @Override
    public void refuse(Exchange exchange, int status, String code, String message) {
        String requestId = RestXmlProtocol.newRequestId();
        exchange.trace().concluded(requestId, code);
        exchange.respond(RestXmlProtocol.errorOf(ErrorCode.of(code, status).because(message), requestId));
    }

    /** On this code, in S3 Control's own envelope, Terraform turns to S3 for a bucket's tags. */
    private static void refuseS3Control(Exchange exchange) {
        String requestId = RestXmlProtocol.newRequestId();
        exchange.trace().concluded(requestId, METHOD_NOT_ALLOWED.shape());
        exchange.respond(Response.of(
                METHOD_NOT_ALLOWED.status(),
                "application/xml",
                out -> XmlSink.restDocument(out, "ErrorResponse", "", xml -> {
                    xml.element("Error", () -> {
                        xml.element("Code", METHOD_NOT_ALLOWED.shape());
                        xml.element("Message", "Khlong does not serve S3 Control. Use S3's own operations.");
                    });
                    xml.element("RequestId", requestId);
                })));
    }

    private void route(RestCall call, RestXmlProtocol protocol) {
        Exchange exchange = call.exchange();
        try {
            RestRoute found = routes().find(call);
            exchange.trace().routed(endpoint.model.signingName(), found == null ? Trace.UNKNOWN : found.operation());
            if (found == null) {
                throw RestClaims.isBrowserUpload(exchange)
                        ? NOT_IMPLEMENTED.because(
                                "Khlong does not serve PostObject. Upload to a presigned URL instead.")
                        : METHOD_NOT_ALLOWED.because("The specified method is not allowed against this resource.");
            }
            Caller caller = authenticator.identify(call);
            Routes.Route<?, ?> route = endpoint.route(found.operation());
            if (route == null) {
                throw NOT_IMPLEMENTED.because("Khlong's buckets do not support " + found.operation() + ".");
            }
            Consumer<byte[]> run = document -> {
                protocol.bind(found, document);
                new Invocation(exchange, protocol).run(service, route, new AwsRequest(call, caller, publicUrl));
            };
            if (RestXmlInput.hasData(route.operation().input())) {
                if (call.payload().isAbsent()) {
                    throw ErrorCode.of("MissingContentLength", 411)
                            .because("You must provide the Content-Length HTTP header.");
                }
                run.accept(NO_DOCUMENT);
            } else {
                withDocument(call, protocol, run);
            }
        } catch (RuntimeException e) {
            fail(call, protocol, e);
        }
    }

    private void withDocument(RestCall call, RestXmlProtocol protocol, Consumer<byte[]> run) {
        var unused = call.payload()
                .next(MAX_DOCUMENT_BYTES, Runnable::run)
                .thenAccept(document -> {
                    try {
                        if (!document.last()) {
                            throw ErrorCode.of("MaxMessageLengthExceeded", 400)
                                    .because("The body can have at most " + MAX_DOCUMENT_BYTES + " bytes.");
                        }
                        if (document.bytes().length > 0) {
                            service.checkDocument(call, document.bytes());
                        }
                    } catch (RuntimeException e) {
                        document.release().run();
                        throw e;
                    }
                    protocol.whenAnswered(document.release());
                    run.accept(document.bytes());
                })
                .whenComplete((begun, failure) -> {
                    if (failure != null) {
                        fail(call, protocol, failure);
                    }
                });
    }

    private void fail(RestCall call, RestXmlProtocol protocol, Throwable failure) {
        AwsRequest request = new AwsRequest(call, Caller.ANONYMOUS, publicUrl);
        new Invocation(call.exchange(), protocol)
                .refuse(Invocation.errorFor(service, call.exchange().trace().operation(), request, failure));
    }

    /** Made on first use, so that a start does not load them. */
    private RestRoutes routes() {
        RestRoutes known = routes;
        if (known == null) {
            known = new RestRoutes(service.restRoutes());
            routes = known;
        }
        return known;
    }
}
