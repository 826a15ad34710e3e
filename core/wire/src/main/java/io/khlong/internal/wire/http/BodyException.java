package io.khlong.internal.wire.http;

/** A body that is {@linkplain BodyStream read in parts} broke off, or is not what its request says. */
public final class BodyException extends RuntimeException {
    private final int status;
    private final String code;

    public BodyException(int status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
    }

    public int status() {
        return status;
    }

    public String code() {
        return code;
    }
}
