package io.khlong.internal.wire.http;

import io.khlong.internal.wire.admission.BodyBudget;
import io.khlong.internal.wire.admission.RequestTimeout;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Turns one connection's HTTP messages into exchanges, one at a time. It goes on reading while an exchange is open,
 * which is how it learns that a waiting client has left. All of it runs on the connection's event loop. In HTTP/2 each
 * stream is a channel, and has one of these to itself.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close shows as the channel going inactive.
final class Connection extends ChannelInboundHandlerAdapter {
    private static final System.Logger LOG = System.getLogger(Connection.class.getName());

    /** The least that an upload is taken to hold while others wait for memory. */
    private static final long BODY_PART_BYTES = 256 << 10;

    private record Reading(HttpRequest head, Exchange exchange, RequestBody body) {}

    final Channel channel;
    final ClientSocket peer;
    final Output output;
    private final Input input;
    private final RequestMemory memory;
    private final boolean admitted;
    private final Runnable onGranted;
    private @Nullable Reading reading;
    private @Nullable Exchange open;

    /** The open request's body, while its handler has yet to read the end of it. */
    private @Nullable ArrivingBody arriving;

    private @Nullable RequestTimeout timeout;
    private boolean inProgress;
    private boolean watching;
    private boolean handling;
    private boolean closing;
    private boolean finishing;

    /** An HTTP/2 stream has no decoder of its own. */
    Connection(Channel channel, ClientSocket peer, @Nullable RequestDecoder decoder) {
        this.channel = channel;
        this.peer = peer;
        this.output = new Output(channel, peer.shared);
        this.input = new Input(channel, decoder);
        this.memory = new RequestMemory(peer.shared);
        this.admitted = (decoder != null || peer.shared.slots().take(channel, 1, channel::close)) && peer.isAdmitted();
        this.onGranted = () -> channel.eventLoop().execute(this::granted);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        peer.shared.connections().opened(this);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        peer.shared.connections().closed(this);
    }

    /** Takes no request after the one in progress, and completes when the connection has closed. Any thread may call it. */
    CompletableFuture<Boolean> finish() {
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        channel.closeFuture().addListener(done -> closed.complete(true));
        channel.eventLoop().execute(() -> {
            finishing = true;
            // An HTTP/2 stream closes by itself.
            if (reading == null && open == null && channel instanceof SocketChannel) {
                stopReading();
                output.close();
            }
        });
        return closed;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpObject part && !closing) {
            input.add(part);
            proceed();
            input.weighNewest();
        } else {
            ReferenceCountUtil.release(message);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (closing) {
            return;
        }
        if (charge()) {
            watch();
        } else if (open == null) {
            refuse(UnreadableRequestException.outOfRoom());
        } else if (arriving != null) {
            failBody(UnreadableRequestException.outOfRoom());
        } else {
            // What was sent ahead of the open request's answer is dropped, and that answer closes the connection.
            stopReading();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        proceed();
        watch();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        stopReading();
        if (open != null) {
            open.abandon();
        } else {
            endRequest();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        closeAfter(channel, cause);
    }

    static void closeAfter(Channel channel, Throwable cause) {
        closeAfter(channel, cause, cause instanceof IOException || cause instanceof DecoderException);
    }

    static void closeAfter(Channel channel, Throwable cause, boolean clientsFault) {
        LOG.log(clientsFault ? Level.DEBUG : Level.ERROR, "Closing a connection", cause);
        channel.close();
    }

    private void proceed() {
        if (handling) {
            return;
        }
        handling = true;
        try {
            while (!input.isEmpty() && takesInput()) {
                if (arriving == null) {
                    handleNext();
                } else {
                    passOn((HttpContent) input.first(), arriving);
                }
            }
        } finally {
            handling = false;
        }
        input.setFlowing(closing || (input.isEmpty() && !memory.isQueued()));
    }

    private boolean takesInput() {
        return arriving == null ? open == null && !memory.isQueued() && channel.isWritable() : arriving.isWanted();
    }

    private void passOn(HttpContent part, ArrivingBody body) {
        if (part.decoderResult().isFailure()) {
            failBody(RequestHead.explain(part.decoderResult().cause()));
        } else if (body.offer(part.content())) {
            input.releaseFirst();
            if (part instanceof LastHttpContent) {
                arriving = null;
                body.end();
            }
        }
    }

    /** Its handler learns of it from the body, and answers. */
    private void failBody(UnreadableRequestException fault) {
        ArrivingBody body = arriving;
        arriving = null;
        stopReading();
        if (body != null) {
            body.fail(new BodyException(fault.status, fault.code, String.valueOf(fault.getMessage())));
        }
    }

    private void handleNext() {
        HttpObject part = input.first();
        if (reading == null && !(part instanceof HttpRequest)) {
            // An HTTP/2 stream that names no method, so there is no request to answer.
            stopReading();
            channel.close();
            return;
        }
        HttpRequest head = reading == null ? (HttpRequest) part : reading.head();
        try {
            if (part.decoderResult().isFailure()) {
                throw RequestHead.explain(part.decoderResult().cause());
            }
            if (reading == null) {
                Exchange exchange = begin(head);
                if (exchange.classify(peer.shared.handler()) && isLarge(head)) {
                    input.releaseFirst();
                    handOverEarly(head, exchange);
                    return;
                }
                reading = new Reading(head, exchange, new RequestBody(head, !exchange.isRest()));
                if (HttpUtil.is100ContinueExpected(head)) {
                    output.writeContinue();
                }
            }
            Exchange exchange = reading.exchange();
            RequestBody body = reading.body();
            if (part instanceof HttpContent content) {
                if (!memory.reserveBody(body.bytesNeededWith(content.content().readableBytes()), onGranted)) {
                    return;
                }
                body.add(content.content());
            }
            input.releaseFirst();
            if (part instanceof LastHttpContent) {
                handOver(exchange, body);
            }
        } catch (UnreadableRequestException e) {
            refuse(head, e);
        }
    }

    private Exchange begin(HttpRequest head) throws UnreadableRequestException {
        if (!admitted) {
            throw UnreadableRequestException.busy("too many connections or HTTP/2 streams are open");
        }
        memory.headArrived(RequestHead.check(head));
        inProgress = true;
        peer.requestBegan();
        return new Exchange(this, head);
    }

    private static boolean isLarge(HttpRequest head) {
        return HttpUtil.isTransferEncodingChunked(head)
                || (!(head instanceof LastHttpContent)
                        && HttpUtil.getContentLength(head, 0L) > BodyBudget.UNBUDGETED_BYTES);
    }

    /** A client that waits for 100 Continue gets it only if the handler wants the body. */
    private void handOverEarly(HttpRequest head, Exchange exchange) {
        AtomicBoolean waitsToSend = new AtomicBoolean(HttpUtil.is100ContinueExpected(head));
        arriving = new ArrivingBody(channel.eventLoop(), () -> {
            if (waitsToSend.getAndSet(false)) {
                output.writeContinue();
            }
            proceed();
            watch();
        });
        exchange.setBody(arriving);
        open = exchange;
        peer.shared.handler().handle(exchange);
    }

    private void handOver(Exchange exchange, RequestBody body) throws UnreadableRequestException {
        reading = null;
        byte[] content = body.finish();
        memory.bodyArrived(content.length);
        if (!charge()) {
            throw UnreadableRequestException.outOfRoom();
        }
        exchange.setBody(content, body.compressed());
        open = exchange;
        peer.shared.handler().handle(exchange);
    }

    private void granted() {
        memory.granted();
        if (closing) {
            memory.releaseBody();
        } else {
            proceed();
        }
    }

    private boolean charge() {
        return memory.charge(reading == null ? 0 : reading.body().capacity(), input.heldBytes());
    }

    /** A request that waits with much memory yields if others need it. */
    void mayWait(Exchange exchange, long inputBytes) {
        if (memory.isUnusual(inputBytes)) {
            channel.eventLoop().execute(() -> {
                if (exchange.equals(open) && channel.isActive()) {
                    memory.beginsToWait(inputBytes);
                    if (charge()) {
                        watch();
                    } else {
                        channel.close();
                    }
                }
            });
        }
    }

    private boolean needsWatching() {
        if (arriving != null) {
            return true;
        }
        return open == null ? !closing && (reading != null || input.isIncomplete()) : memory.isWaitingHeavily();
    }

    /** The timer is never cancelled, so that a busy connection costs at most one a second. */
    private void watch() {
        if (!watching && needsWatching()) {
            watching = true;
            channel.eventLoop().schedule(this::afterASecond, 1, TimeUnit.SECONDS);
        }
    }

    private void afterASecond() {
        watching = false;
        if (!needsWatching() || !channel.isActive()) {
            return;
        }
        timeout = timeout == null ? new RequestTimeout() : timeout;
        if (arriving != null) {
            long contestedBytes = peer.shared.bodyParts().hasWaiters() ? BODY_PART_BYTES : 0;
            if (arriving.isWanted() && !timeout.lasts(arriving.receivedBytes(), contestedBytes)) {
                failBody(UnreadableRequestException.tooSlow());
            }
        } else if (open != null) {
            if (memory.contestedBytes() > 0) {
                channel.close();
            }
        } else if (memory.isQueued()) {
            if (!timeout.lastsInQueue()) {
                refuse(UnreadableRequestException.busy("too many large requests are in progress"));
            }
        } else if (channel.isWritable()
                && !timeout.lasts(reading == null ? 0 : reading.body().length(), memory.contestedBytes())) {
            refuse(UnreadableRequestException.tooSlow());
        }
        watch();
    }

    private void refuse(UnreadableRequestException fault) {
        refuse(
                reading == null ? new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, "/") : reading.head(),
                fault);
    }

    private void refuse(HttpRequest head, UnreadableRequestException fault) {
        stopReading();
        open = new Exchange(this, head);
        if (head.decoderResult().isSuccess()) {
            open.classify(peer.shared.handler());
        }
        peer.shared.handler().refuse(open, fault.status, fault.code, String.valueOf(fault.getMessage()));
    }

    /** Any thread may call it. */
    void respond(HttpRequest head, FullHttpResponse response) {
        if (!channel.eventLoop().inEventLoop()) {
            channel.eventLoop().execute(() -> respond(head, response));
            return;
        }
        endRequest();
        if (closing) {
            output.write(head, response, Output.Then.LINGER);
        } else if (HttpUtil.isKeepAlive(head) && !finishing) {
            output.write(head, response, Output.Then.STAY_OPEN);
        } else {
            stopReading();
            output.write(head, response, Output.Then.CLOSE);
        }
        proceed();
        watch();
    }

    /** Any thread may call it. */
    ResponseStream respondInParts(HttpRequest head, FullHttpResponse start, boolean knownLength) {
        boolean keepAlive = output.beginParts(head, start, knownLength);
        return new ResponseStream(
                channel, peer.shared, () -> channel.eventLoop().execute(() -> endParts(keepAlive)));
    }

    private void endParts(boolean keepAlive) {
        endRequest();
        ChannelFuture written = output.endParts();
        if (!keepAlive || finishing || closing) {
            stopReading();
            written.addListener(ChannelFutureListener.CLOSE);
        }
        proceed();
        watch();
    }

    private void endRequest() {
        if (arriving != null) {
            // What is left of its body cannot be told from the next request.
            stopReading();
        }
        output.stopSharing();
        open = null;
        timeout = null;
        memory.requestEnded();
        charge();
        if (inProgress) {
            inProgress = false;
            peer.requestEnded();
        }
    }

    private void stopReading() {
        closing = true;
        reading = null;
        input.discard();
        if (arriving != null) {
            failBody(new UnreadableRequestException(400, "IncompleteBody", "The request ended before its body did."));
        }
    }
}
