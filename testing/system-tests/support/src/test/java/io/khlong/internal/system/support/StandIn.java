package io.khlong.internal.system.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import tools.jackson.databind.JsonNode;

/** An HTTP server on the loopback address that plays an outside service, and remembers what it was sent. */
public final class StandIn implements AutoCloseable {
    public record Request(String method, String target, Headers headers, byte[] body) {
        public String header(String name) {
            return headers.getFirst(name);
        }

        public String text() {
            return new String(body, UTF_8);
        }

        public JsonNode json() {
            return RawAws.JSON.readTree(body);
        }
    }

    public record Reply(int status, String body, Map<String, String> headers) {
        /** Leaves the caller waiting. */
        public static final Reply NEVER = new Reply(0, "");

        public Reply(int status, String body) {
            this(status, body, Map.of());
        }
    }

    public final List<Request> requests = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private volatile Function<Request, Reply> behaviour;

    public StandIn(Function<Request, Reply> behaviour) {
        this.behaviour = behaviour;
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::serve);
        server.start();
    }

    private void serve(HttpExchange exchange) throws IOException {
        boolean gzip = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
        InputStream body = gzip ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody();
        Request request = new Request(
                exchange.getRequestMethod(),
                exchange.getRequestURI().toString(),
                exchange.getRequestHeaders(),
                body.readAllBytes());
        Reply reply = behaviour.apply(request);
        requests.add(request);
        if (reply.equals(Reply.NEVER)) {
            return;
        }
        try (exchange) {
            byte[] bytes = reply.body().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            // Each line of a value is a header of its own.
            reply.headers()
                    .forEach((name, value) -> exchange.getResponseHeaders().put(name, List.of(value.split("\n"))));
            exchange.sendResponseHeaders(reply.status(), bytes.length == 0 ? -1 : bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    public void behave(Function<Request, Reply> changed) {
        behaviour = changed;
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
