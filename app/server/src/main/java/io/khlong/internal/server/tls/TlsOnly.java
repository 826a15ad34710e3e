package io.khlong.internal.server.tls;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.HttpHandler;
import java.util.Set;

/** Refuses plain HTTP, so that a client which was left on it fails at once. Probes may still ask for health. */
public record TlsOnly(HttpHandler next) implements HttpHandler {
    private static final Set<String> HEALTH = Set.of("/_khlong/health", "/_khlong/health/live");

    /** Returns the interface, so that a caller can be verified without this class being loaded. */
    public static HttpHandler around(HttpHandler next) {
        return new TlsOnly(next);
    }

    @Override
    public boolean isRest(Exchange head) {
        return next.isRest(head);
    }

    @Override
    public void handle(Exchange exchange) {
        if (exchange.isSecure()
                || (HEALTH.contains(exchange.path()) && exchange.method().equals("GET"))) {
            next.handle(exchange);
        } else {
            next.refuse(exchange, 403, "InvalidSecurity", "This server answers only over TLS: use https in its URL.");
        }
    }

    @Override
    public void refuse(Exchange exchange, int status, String code, String message) {
        next.refuse(exchange, status, code, message);
    }
}
