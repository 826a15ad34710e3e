package io.khlong.internal.sns;

/** SNS's settings. */
public record SnsOptions() {
    public static final SnsOptions DEFAULTS = new SnsOptions();
}
