package io.khlong.internal.wire.aws;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.wire.client.ClientIdentity;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.rest.RestCall;
import io.khlong.internal.wire.text.Alphabet;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.util.AsciiString;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a handler may know of a call, besides its input. */
public final class AwsRequest {
    private static final Alphabet AUTHORITY = Alphabet.IDENTIFIER.with(".:[]%~");
    private static final Alphabet TRACE = Alphabet.VISIBLE.with(" ");
    private static final AsciiString TRACE_ID = AsciiString.cached("x-amzn-trace-id");

    /** Null for a call from a {@link LocalClient}. */
    private final @Nullable Exchange exchange;

    private final Caller caller;
    private final boolean query;
    private final @Nullable String publicUrl;

    private @Nullable RestCall rest;
    private @Nullable Object attachment;

    AwsRequest(@Nullable Exchange exchange, Caller caller, boolean query, @Nullable String publicUrl) {
        this.exchange = exchange;
        this.caller = caller;
        this.query = query;
        this.publicUrl = publicUrl;
    }

    AwsRequest(RestCall rest, Caller caller, @Nullable String publicUrl) {
        this(rest.exchange(), caller, false, publicUrl);
        this.rest = rest;
    }

    /** Null unless the call came in a REST protocol. */
    public @Nullable RestCall rest() {
        return rest;
    }

    public Caller caller() {
        return caller;
    }

    public boolean isQuery() {
        return query;
    }

    /** The X-Ray header, which travels on with a message. One that no tracer could have made counts as none. */
    public @Nullable String traceHeader() {
        String header = exchange().header(TRACE_ID);
        return header != null && TRACE.spells(header, 4096) ? header : null;
    }

    /** How this client reaches the server, with no closing slash. URLs that are handed out start with it. */
    public String baseUrl() {
        if (publicUrl != null) {
            return publicUrl;
        }
        String host = exchange().header(HttpHeaderNames.HOST);
        return (exchange().isSecure() ? "https://" : "http://")
                + (host != null && AUTHORITY.spells(host, 261)
                        ? host
                        : exchange().localAuthority());
    }

    /** As {@link Exchange#reserveReply}. */
    public long reserveReply(long wantedBytes) {
        return exchange().reserveReply(wantedBytes);
    }

    /** As {@link Exchange#replyShare}. */
    public long replyShare() {
        return exchange().replyShare();
    }

    /** Cancels the work if the client leaves before it is answered. */
    public <T> CompletableFuture<T> whileConnected(CompletableFuture<T> work) {
        exchange().onAbandoned(() -> work.cancel(false));
        return work;
    }

    public ClientIdentity client() {
        return exchange().client(caller.keyId());
    }

    /** AWS answers a dropped duplicate as it did the original, so only the server's own page is told the difference. */
    public void markDuplicate() {
        if (exchange != null && exchange.path().equals(Authenticator.PAGE_PATH)) {
            exchange.addResponseHeader("X-Khlong-Duplicate", "true");
        }
    }

    public String sourceIp() {
        return exchange().remoteAddress().getHostAddress();
    }

    public boolean isSecure() {
        return exchange().isSecure();
    }

    /** Leaves a value for the handler. There is room for one. */
    public void attach(Object value) {
        attachment = value;
    }

    public <T> @Nullable T attached(Class<T> type) {
        return type.cast(attachment);
    }

    private Exchange exchange() {
        return requireNonNull(exchange, "the operation needs a connection");
    }
}
