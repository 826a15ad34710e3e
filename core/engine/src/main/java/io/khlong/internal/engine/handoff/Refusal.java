package io.khlong.internal.engine.handoff;

/** A receiver's final no to one entry. The detail is fit to show to a user. */
public record Refusal(Cause cause, String detail) {
    static final Refusal GONE = new Refusal(Cause.GONE, "The destination does not exist.");

    public enum Cause {
        GONE,
        DENIED,
        TOO_LARGE,
        INVALID,
        /** A FIFO queue has dropped it as a repeat of a recent message. Its sender is told that as a success. */
        DUPLICATE
    }
}
