package io.khlong.internal.outbound;

/** The server's way to the outside. */
public final class Outbound implements AutoCloseable {
    public Outbound(OutboundOptions options) {}

    @Override
    public void close() {}
}
