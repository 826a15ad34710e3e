package io.khlong.internal.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A whole response, on its way to {@link Exchange#respond}. */
public final class Response {
    private static final DefaultHttpHeadersFactory HEADERS =
            DefaultHttpHeadersFactory.headersFactory().withValidation(false);

    private final FullHttpResponse message;

    private @Nullable Consumer<ResponseStream> rest;
    private boolean knownLength;

    private Response(FullHttpResponse message) {
        this.message = message;
    }

    public static Response of(int status, CharSequence contentType, Consumer<OutputStream> bodyWriter) {
        return of(status, contentType, bufferOf(bodyWriter));
    }

    static ByteBuf bufferOf(Consumer<OutputStream> bodyWriter) {
        BodyOutput body = new BodyOutput();
        try {
            bodyWriter.accept(body);
        } catch (RuntimeException | Error e) {
            body.finish().release();
            throw e;
        }
        return body.finish();
    }

    public static Response text(int status, CharSequence contentType, String body) {
        return of(status, contentType, Unpooled.wrappedBuffer(body.getBytes(UTF_8)));
    }

    /** It has no type unless one is set. */
    public static Response bytes(int status, byte[] body) {
        return of(status, Unpooled.wrappedBuffer(body));
    }

    private static Response of(int status, CharSequence contentType, ByteBuf body) {
        Response response = of(status, body);
        response.message.headers().add(HttpHeaderNames.CONTENT_TYPE, contentType);
        return response;
    }

    private static Response of(int status, ByteBuf body) {
        FullHttpResponse message = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                HttpResponseStatus.valueOf(status),
                body,
                HEADERS.newHeaders(),
                EmptyHttpHeaders.INSTANCE);
        message.headers()
                .addInt(HttpHeaderNames.CONTENT_LENGTH, body.readableBytes())
                .add(HttpHeaderNames.DATE, HttpDate.now());
        return new Response(message);
    }

    /** Replaces any header of that name. */
    public Response header(CharSequence name, CharSequence value) {
        message.headers().remove(name);
        return addHeader(name, value);
    }

    /** Keeps any earlier values. */
    public Response addHeader(CharSequence name, CharSequence value) {
        if (HttpHeaderValidationUtil.validateValidHeaderValue(value) >= 0) {
            message.release();
            throw new IllegalArgumentException("Not a valid value for the header " + name);
        }
        message.headers().add(name, value);
        return this;
    }

    /** Spells these headers as S3 does, since some of its clients look for just that. */
    public Response capitalized() {
        for (String name : List.of("Content-Length", "Content-Type", "Date")) {
            String value = message.headers().get(name);
            if (value != null) {
                message.headers().set(name, value);
            }
        }
        return this;
    }

    /** Makes this the start of a response whose body the writer sends in parts, and must end. */
    public Response continuedBy(Consumer<ResponseStream> writer) {
        rest = writer;
        return this;
    }

    /** The same for a body whose length is in the Content-Length header. */
    public Response continuedToLength(Consumer<ResponseStream> writer) {
        knownLength = true;
        return continuedBy(writer);
    }

    boolean hasKnownLength() {
        return knownLength;
    }

    @Nullable
    Consumer<ResponseStream> rest() {
        return rest;
    }

    FullHttpResponse message() {
        return message;
    }
}
