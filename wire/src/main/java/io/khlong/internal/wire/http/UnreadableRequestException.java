package io.khlong.internal.wire.http;

/** A request that is refused before any handler sees its body. */
final class UnreadableRequestException extends Exception {
    final int status;
    final String code;

    UnreadableRequestException(int status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
    }
}
