package io.khlong.internal.server.cli;

import io.khlong.internal.sns.SnsOptions;

/** The flags behind {@link SnsOptions}. */
@picocli.CommandLine.Command
final class SnsFlags {
    SnsOptions toOptions() {
        return SnsOptions.DEFAULTS;
    }
}
