package io.khlong.internal.wire.http;

/** Answers requests. It runs on an event loop, so it never blocks. */
public interface HttpHandler {
    /**
     * Decides from its head alone whether a request is for an API whose bodies are data. Such a body is not inflated,
     * has no limit, and is read through {@link Exchange#bodyStream}.
     */
    default boolean isRest(Exchange head) {
        return false;
    }

    /** Sees to it that the exchange is answered exactly once, now or later. */
    void handle(Exchange exchange);

    /** Answers a request that could not be read, in whatever form its headers suggest. */
    void refuse(Exchange exchange, int status, String code, String message);
}
