package io.khlong.internal.server.localstack;

import io.khlong.internal.outbound.CallFailedException;
import io.khlong.internal.outbound.CallMemory;
import io.khlong.internal.outbound.HttpCall;
import io.khlong.internal.outbound.HttpReply;
import io.khlong.internal.outbound.Outbound;
import io.khlong.internal.outbound.OutboundOptions;
import io.khlong.internal.wire.admission.BodyBudget;
import io.khlong.internal.wire.aws.AwsService;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.ForeignCalls;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.HttpHandler;
import io.khlong.internal.wire.http.Response;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Passes the calls for services that are not served here to another emulator, and its replies back. */
public final class Forwarder implements AutoCloseable {
    /** A call that comes with this header has been forwarded, and never is again. */
    private static final String MARK = "x-khlong-forwarded";

    private static final int MAX_CALLS = 128;

    /** A function that is invoked synchronously can take this long. */
    private static final Duration TIMEOUT = Duration.ofMinutes(15);

    private static final Set<String> OF_ONE_CONNECTION = Set.of(
            "connection",
            "content-length",
            "expect",
            "http2-settings",
            "keep-alive",
            "proxy-authenticate",
            "proxy-authorization",
            "proxy-connection",
            "te",
            "trailer",
            "transfer-encoding",
            "upgrade");

    private static final Pattern NOT_IN_A_URL = Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]|%(?!\\p{XDigit}{2})");
    private static final ErrorCode BAD_GATEWAY = ErrorCode.of("BadGateway", 502);

    /** Not a 508, which an SDK would retry. */
    private static final ErrorCode LOOP = ErrorCode.of("LoopDetected", 400);

    private final String baseUrl;
    private final Outbound outbound;
    private final Semaphore calls = new Semaphore(MAX_CALLS);
    private final Semaphore requestBytes;
    private final BodyBudget replyBytes;

    /** It has connections of its own, so that a slow emulator holds up no delivery. */
    public Forwarder(URI url, OutboundOptions options) {
        long share = Math.max(Math.min(Runtime.getRuntime().maxMemory() / 32, 1 << 30), BodyBudget.MAX_BODY_BYTES);
        baseUrl = url.toString().replaceFirst("/+$", "");
        outbound = new Outbound(options, MAX_CALLS);
        requestBytes = new Semaphore((int) share);
        replyBytes = new BodyBudget(share);
    }

    /** The router gets every call that is for one of the services, and every request that could not be read. */
    public HttpHandler before(HttpHandler router, List<AwsService> services) {
        ForeignCalls foreign = new ForeignCalls(services);
        return new HttpHandler() {
            @Override
            public void handle(Exchange exchange) {
                // Anything but a path could change the host that the URL names.
                if (exchange.path().startsWith("/") && foreign.includes(exchange)) {
                    forward(exchange);
                } else {
                    router.handle(exchange);
                }
            }

            @Override
            public void refuse(Exchange exchange, int status, String code, String message) {
                router.refuse(exchange, status, code, message);
            }
        };
    }

    private void forward(Exchange exchange) {
        if (exchange.header(MARK) != null) {
            ForeignCalls.refuse(
                    exchange,
                    LOOP.because("Khlong does not serve this call, and it has been forwarded "
                            + "once already. --forward-url must name an emulator that serves it."));
            return;
        }
        ReplyRoom room = new ReplyRoom(exchange.loop());
        HttpCall call = callFor(exchange).withMemory(room);
        int bytes = Math.max(exchange.body().length, exchange.sentBody().length);
        if (!admit(bytes)) {
            ForeignCalls.refuse(
                    exchange, ErrorCode.SERVICE_UNAVAILABLE.because("Too many calls are waiting for --forward-url."));
            return;
        }
        var unused = outbound.send(call).whenComplete((reply, failure) -> {
            calls.release();
            requestBytes.release(bytes);
            // The loop charges an unread reply to the server's own budget, so this one must hold it until then.
            exchange.loop().execute(() -> {
                answer(exchange, reply, failure);
                room.done.complete(true);
            });
        });
    }

    private boolean admit(int bytes) {
        if (!calls.tryAcquire()) {
            return false;
        }
        boolean fits = requestBytes.tryAcquire(bytes);
        if (!fits) {
            calls.release();
        }
        return fits;
    }

    /** It keeps the Host header, so that the signature holds and the URLs that the emulator hands out lead here. */
    private HttpCall callFor(Exchange exchange) {
        Map<String, String> headers = new HashMap<>(Map.of(MARK, "true"));
        for (String name : exchange.headerNames()) {
            String lowerCase = name.toLowerCase(Locale.ROOT);
            if (!OF_ONE_CONNECTION.contains(lowerCase) && !lowerCase.startsWith("x-http2-")) {
                headers.put(lowerCase, String.join(lowerCase.equals("cookie") ? "; " : ",", exchange.headers(name)));
            }
        }
        String target = exchange.path() + (exchange.query().isEmpty() ? "" : "?" + exchange.query());
        String encoded = NOT_IN_A_URL
                .matcher(target)
                .replaceAll(found -> "%%%02X".formatted(found.group().charAt(0) & 0xff));
        return HttpCall.of(exchange.method(), URI.create(baseUrl + encoded), exchange.sentBody())
                .withHeaders(headers)
                .withTimeout(TIMEOUT)
                .withMaxReplyBytes(BodyBudget.MAX_BODY_BYTES);
    }

    private void answer(Exchange exchange, @Nullable HttpReply reply, @Nullable Throwable failure) {
        if (failure != null) {
            fail(exchange, CallFailedException.from(failure).getMessage());
        } else if (reply == null || reply.truncated()) {
            fail(exchange, "The reply is longer than " + BodyBudget.MAX_BODY_BYTES + " bytes");
        } else {
            try {
                exchange.respond(responseFor(exchange, reply));
            } catch (IllegalArgumentException e) {
                fail(exchange, "The reply is not valid HTTP");
            }
        }
    }

    private static Response responseFor(Exchange exchange, HttpReply reply) {
        Response response = Response.bytes(reply.status(), reply.body());
        reply.headers().forEach((name, value) -> {
            boolean lengthOfHead =
                    name.equals("content-length") && exchange.method().equals("HEAD");
            // Which pages may read a reply is for this server's --cors-origin to say.
            if (name.equals("set-cookie")) {
                reply.cookies().forEach(cookie -> response.addHeader(name, cookie));
            } else if (lengthOfHead || (!OF_ONE_CONNECTION.contains(name) && !name.startsWith("access-control-"))) {
                response.header(name, value);
            }
        });
        return response;
    }

    private void fail(Exchange exchange, String reason) {
        ForeignCalls.refuse(
                exchange, BAD_GATEWAY.because("Khlong could not forward this call to " + baseUrl + ": " + reason));
    }

    @Override
    public void close() {
        outbound.close();
    }

    /** A large reply stays unread in its socket until there is room for it. */
    private final class ReplyRoom implements CallMemory {
        private final CompletableFuture<Boolean> done = new CompletableFuture<>();
        private final Executor loop;
        private volatile boolean holds;

        ReplyRoom(Executor loop) {
            this.loop = loop;
        }

        @Override
        public void beforeLargeReply(long bytes, Runnable proceed) {
            Runnable granted = () -> {
                holds = true;
                var unused = done.thenRun(() -> replyBytes.release(bytes));
                proceed.run();
            };
            if (replyBytes.reserve(bytes, () -> loop.execute(granted))) {
                granted.run();
            }
        }

        @Override
        public boolean isWanted() {
            return holds && replyBytes.hasWaiters();
        }
    }
}
