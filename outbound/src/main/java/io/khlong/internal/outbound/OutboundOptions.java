package io.khlong.internal.outbound;

/** Where the outside services are. */
public record OutboundOptions() {
    public static final OutboundOptions DEFAULTS = new OutboundOptions();
}
