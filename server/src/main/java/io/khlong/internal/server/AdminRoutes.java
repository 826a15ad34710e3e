package io.khlong.internal.server;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.HttpHandler;
import io.khlong.internal.wire.http.Response;
import io.khlong.internal.wire.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Serves health and the test controls, and passes every other request on to the services. */
record AdminRoutes(Engine engine, boolean testControls, HttpHandler services) implements HttpHandler {
    private static final String PREFIX = "/_khlong/";
    private static final Pattern SECONDS = Pattern.compile("\\d{1,10}(?:\\.\\d{1,3})?");

    /** Keeps every time within the four-digit years that clients can parse. */
    private static final Instant LATEST_TIME = Instant.parse("9000-01-01T00:00:00Z");

    @Override
    public void handle(Exchange exchange) {
        String path = exchange.path();
        if (path.equals(PREFIX + "health")) {
            boolean ready = engine.isReady();
            answer(exchange, ready ? 200 : 503, "status", ready ? "ready" : "recovering");
        } else if (path.equals(PREFIX + "clock/advance") && testControls) {
            advanceClock(exchange);
        } else {
            services.handle(exchange);
        }
    }

    @Override
    public void refuse(Exchange exchange, int status, String code, String message) {
        services.refuse(exchange, status, code, message);
    }

    private void advanceClock(Exchange exchange) {
        if (!exchange.method().equals("POST")) {
            exchange.respond(json(405, "error", "Use POST.").header("Allow", "POST"));
            return;
        }
        Duration jump = jumpIn(exchange.query());
        if (jump == null || Instant.ofEpochMilli(engine.now()).plus(jump).isAfter(LATEST_TIME)) {
            answer(exchange, 400, "error", "Give seconds=N, where N is zero or more, with at most three decimals.");
            return;
        }
        var unused = engine.advanceClock(jump).whenComplete((done, failure) -> {
            if (failure == null) {
                answer(exchange, 200, "now", Instant.ofEpochMilli(engine.now()).toString());
            } else {
                answer(exchange, 503, "error", String.valueOf(failure.getMessage()));
            }
        });
    }

    private static @Nullable Duration jumpIn(String query) {
        String seconds = query.startsWith("seconds=") ? query.substring("seconds=".length()) : "";
        return SECONDS.matcher(seconds).matches() ? Duration.parse("PT" + seconds + "S") : null;
    }

    private static void answer(Exchange exchange, int status, String name, String value) {
        exchange.respond(json(status, name, value));
    }

    private static Response json(int status, String name, String value) {
        return Response.of(
                status,
                "application/json",
                out -> Json.write(
                        out,
                        json -> json.writeStartObject()
                                .writeStringProperty(name, value)
                                .writeEndObject()));
    }
}
