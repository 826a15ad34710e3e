package io.khlong.internal.firehose;

/** Firehose's settings. */
public record FirehoseOptions() {
    public static final FirehoseOptions DEFAULTS = new FirehoseOptions();
}
