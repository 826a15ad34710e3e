package io.khlong.internal.plugin.cli;

/** How a command ended. Scripts rely on the numbers. */
public enum ExitStatus {
    DONE(0),
    FAILED(1),
    USAGE(2),
    NOT_FOUND(3),
    DENIED(4),
    UNAVAILABLE(5),
    /** Some messages were left where they were, or the server has something wrong with it. */
    NEEDS_ATTENTION(6),
    /** What a shell reports for a program whose reader has left, as {@code head} does. */
    PIPE_CLOSED(141);

    public final int code;

    ExitStatus(int code) {
        this.code = code;
    }

    public CommandFailure because(String message) {
        return new CommandFailure(this, message);
    }
}
