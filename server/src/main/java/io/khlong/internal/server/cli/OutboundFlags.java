package io.khlong.internal.server.cli;

import io.khlong.internal.outbound.OutboundOptions;

/** The flags behind {@link OutboundOptions}. */
@picocli.CommandLine.Command
final class OutboundFlags {
    OutboundOptions toOptions() {
        return OutboundOptions.DEFAULTS;
    }
}
