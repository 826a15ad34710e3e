package io.khlong.internal.plugin.config;

/** The server cannot start. The message is one line that names the cause. */
public class StartException extends RuntimeException {
    public StartException(String message) {
        super(message);
    }

    public StartException(String message, Throwable cause) {
        super(message, cause);
    }
}
