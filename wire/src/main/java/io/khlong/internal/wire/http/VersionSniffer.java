package io.khlong.internal.wire.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import java.io.IOException;
import java.util.List;

/** Tells HTTP/2 with prior knowledge from HTTP/1.1 by a connection's first bytes, and then leaves the pipeline. */
final class VersionSniffer extends ByteToMessageDecoder {
    static final int MAX_REQUEST_LINE_BYTES = 128 << 10;
    static final int MAX_HEADER_BYTES = 32 << 10;

    private static final String PREFACE_START = "PRI * HTTP/2";

    private final Site site;

    VersionSniffer(Site site) {
        this.site = site;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        String start = in.toString(in.readerIndex(), Math.min(in.readableBytes(), PREFACE_START.length()), ISO_8859_1);
        if (start.equals(PREFACE_START)) {
            Http2.serve(context.channel(), site);
        } else if (PREFACE_START.startsWith(start)) {
            return;
        } else {
            HttpDecoderConfig limits = new HttpDecoderConfig()
                    .setMaxInitialLineLength(MAX_REQUEST_LINE_BYTES)
                    .setMaxHeaderSize(MAX_HEADER_BYTES)
                    .setMaxChunkSize(Connection.UNBUDGETED_BYTES);
            context.pipeline().addLast(new HttpServerCodec(limits), new Connection(context.channel(), site));
        }
        context.pipeline().remove(this);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Connection.closeAfter(context.channel(), cause, cause instanceof IOException);
    }
}
