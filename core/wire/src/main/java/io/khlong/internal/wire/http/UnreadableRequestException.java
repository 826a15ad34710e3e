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

    /** AWS's SDKs know this code, and retry after a pause. */
    static UnreadableRequestException busy(String reason) {
        return new UnreadableRequestException(429, "ThrottlingException", "The server is full: " + reason + ".");
    }

    static UnreadableRequestException outOfRoom() {
        return busy("the requests in progress hold all the memory that they may");
    }

    static UnreadableRequestException tooSlow() {
        return new UnreadableRequestException(408, "RequestTimeout", "The request arrived too slowly.");
    }
}
