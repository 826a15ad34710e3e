package io.khlong.internal.wire.http;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.wire.admission.BodyBudget;
import io.khlong.internal.wire.client.ClientIdentity;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One request, and the means to answer it. Any thread may use it. */
public final class Exchange {
    private static final byte[] NO_BODY = new byte[0];

    private final Connection connection;
    private final HttpRequest head;
    private final int queryStart;
    private final Trace trace = new Trace();
    private final CompletableFuture<Boolean> abandoned = new CompletableFuture<>();
    private UnaryOperator<Response> finishing = UnaryOperator.identity();
    private byte[] body = NO_BODY;
    private byte @Nullable [] compressedBody;
    private @Nullable BodyStream arriving;
    private boolean rest;

    Exchange(Connection connection, HttpRequest head) {
        this.connection = connection;
        this.head = head;
        int questionMark = head.uri().indexOf('?');
        this.queryStart = questionMark < 0 ? head.uri().length() : questionMark;
    }

    /** Asks the handler, once, what kind of request this is. */
    boolean classify(HttpHandler handler) {
        rest = handler.isRest(this);
        return rest;
    }

    void setBody(byte[] content, byte @Nullable [] compressed) {
        body = content;
        compressedBody = compressed;
    }

    void setBody(BodyStream stream) {
        arriving = stream;
    }

    /** What {@link HttpHandler#isRest} said. */
    public boolean isRest() {
        return rest;
    }

    /** The body of a REST request. It may be asked for once. */
    public BodyStream bodyStream() {
        return arriving == null ? BodyStream.of(body) : arriving;
    }

    /** If not, it is in memory, and has been counted. */
    public boolean isBodyArriving() {
        return arriving != null;
    }

    /** Sets memory aside for a part of a REST request's data, and completes with the action that gives it back. */
    public CompletableFuture<Runnable> reserveBodyPart(long bytes) {
        BodyBudget budget = connection.peer.shared.bodyParts();
        CompletableFuture<Runnable> room = new CompletableFuture<>();
        Runnable release = () -> budget.release(bytes);
        if (budget.reserve(bytes, () -> loop().execute(() -> room.complete(release)))) {
            room.complete(release);
        }
        return room;
    }

    /** The connection's event loop. */
    public Executor loop() {
        return connection.channel.eventLoop();
    }

    public Set<String> headerNames() {
        return head.headers().names();
    }

    public Trace trace() {
        return trace;
    }

    public String method() {
        return head.method().name();
    }

    /** Still percent-encoded. */
    public String path() {
        return head.uri().substring(0, queryStart);
    }

    /** Still percent-encoded, and empty if there is none. */
    public String query() {
        return head.uri().substring(Math.min(queryStart + 1, head.uri().length()));
    }

    public @Nullable String header(CharSequence name) {
        return head.headers().get(name);
    }

    /** Every value of a header, in the order in which they came. */
    public List<String> headers(CharSequence name) {
        return head.headers().getAll(name);
    }

    /** Before any content encoding was removed, which is what a signature covers. */
    public byte[] sentBody() {
        return compressedBody == null ? body : compressedBody;
    }

    public InetAddress remoteAddress() {
        return ((InetSocketAddress) connection.channel.remoteAddress()).getAddress();
    }

    public ClientIdentity client(@Nullable String keyId) {
        return connection.peer.client(keyId, requireNonNullElse(header(HttpHeaderNames.USER_AGENT), ""));
    }

    /** Whether the request came over TLS. */
    public boolean isSecure() {
        return connection.peer.isSecure();
    }

    /** Adds to whatever response is sent. Call it at most once, before the exchange is handed on. */
    public void finishResponseWith(UnaryOperator<Response> addition) {
        finishing = addition;
    }

    public void addResponseHeader(String name, String value) {
        UnaryOperator<Response> earlier = finishing;
        finishing = response -> earlier.apply(response).header(name, value);
    }

    /** With any content encoding removed. It is not for a REST request. */
    public byte[] body() {
        return body;
    }

    /** The address and port that the client connected to. */
    public String localAuthority() {
        InetSocketAddress local = (InetSocketAddress) connection.channel.localAddress();
        return NetUtil.toSocketAddressString(local.getAddress().getHostAddress(), local.getPort());
    }

    /**
     * Sets memory aside for a large {@linkplain #respond response} until it has been sent, and returns how much: less
     * than wanted if many are under way. Only the handler may call it, before it returns.
     */
    public long reserveReply(long wantedBytes) {
        return connection.output.reserve(wantedBytes);
    }

    /**
     * The size to aim for in the reply to a long poll, which reserves no memory while it waits. Threads: as {@link
     * #reserveReply}.
     */
    public long replyShare() {
        return connection.output.share();
    }

    public void respond(Response response) {
        Consumer<ResponseStream> rest = response.rest();
        if (rest != null) {
            rest.accept(respondInParts(response));
            return;
        }
        trace.answered(this, response.message().status().code());
        connection.respond(head, finishing.apply(response).message());
    }

    /** Sends a response whose body goes on. The exchange stays open until the stream is ended. */
    public ResponseStream respondInParts(Response start) {
        trace.answered(this, start.message().status().code());
        return connection.respondInParts(head, finishing.apply(start).message(), start.hasKnownLength());
    }

    /** Runs the action if the client leaves, or has left, before the response is complete. */
    public void onAbandoned(Runnable action) {
        var unused = abandoned.thenRun(action);
        connection.mayWait(this, body.length + (long) head.uri().length());
    }

    void abandon() {
        abandoned.complete(true);
    }
}
