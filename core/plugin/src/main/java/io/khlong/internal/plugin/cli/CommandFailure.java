package io.khlong.internal.plugin.cli;

/** Ends a command, with one line that names the cause. */
public final class CommandFailure extends RuntimeException {
    private final ExitStatus status;

    CommandFailure(ExitStatus status, String message) {
        super(message);
        this.status = status;
    }

    public ExitStatus status() {
        return status;
    }

    /** The same, with a sentence about what had been done by then. */
    public CommandFailure and(String sentence) {
        String message = String.valueOf(getMessage());
        return status.because(message + (message.endsWith(".") ? " " : ". ") + sentence);
    }
}
