package io.khlong.internal.server.cli;

import io.khlong.internal.firehose.FirehoseOptions;

/** The flags behind {@link FirehoseOptions}. */
@picocli.CommandLine.Command
final class FirehoseFlags {
    FirehoseOptions toOptions() {
        return FirehoseOptions.DEFAULTS;
    }
}
