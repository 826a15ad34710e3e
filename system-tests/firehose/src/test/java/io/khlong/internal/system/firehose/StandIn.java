package io.khlong.internal.system.firehose;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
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
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An HTTP server on the loopback address that plays an outside service, and remembers what it was sent. */
final class StandIn implements AutoCloseable {
    record Request(String method, String target, Headers headers, byte[] body) {
        String header(String name) {
            return headers.getFirst(name);
        }

        String text() {
            return new String(body, UTF_8);
        }

        JsonNode json() {
            return Hose.JSON.readTree(body);
        }
    }

    record Reply(int status, String body, Map<String, String> headers) {
        Reply(int status, String body) {
            this(status, body, Map.of());
        }
    }

    final List<Request> requests = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private volatile Function<Request, Reply> behaviour;

    StandIn(Function<Request, Reply> behaviour) {
        this.behaviour = behaviour;
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", exchange -> {
            try (exchange) {
                boolean gzip = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
                InputStream body = gzip ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody();
                Request request = new Request(
                        exchange.getRequestMethod(),
                        exchange.getRequestURI().toString(),
                        exchange.getRequestHeaders(),
                        body.readAllBytes());
                Reply reply = this.behaviour.apply(request);
                requests.add(request);
                byte[] bytes = reply.body().getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                reply.headers().forEach(exchange.getResponseHeaders()::set);
                exchange.sendResponseHeaders(reply.status(), bytes.length == 0 ? -1 : bytes.length);
                exchange.getResponseBody().write(bytes);
            }
        });
        server.start();
    }

    /** Firehose's contract for an HTTP endpoint's response. */
    static Reply endpointReply(Request request, int status) {
        ObjectNode body = Hose.JSON
                .createObjectNode()
                .put("requestId", request.json().path("requestId").asString())
                .put("timestamp", 1);
        return new Reply(status, (status == 200 ? body : body.put("errorMessage", "not today")).toString());
    }

    /** A transformation function, which is given each record's text and the answer to fill in. */
    static Function<Request, Reply> function(BiConsumer<String, ObjectNode> transform) {
        return request -> {
            ObjectNode body = Hose.JSON.createObjectNode();
            ArrayNode answers = body.putArray("records");
            for (JsonNode record : request.json().path("records")) {
                ObjectNode answer = answers.addObject().put("result", "Ok");
                answer.set("recordId", record.path("recordId")).set("data", record.path("data"));
                transform.accept(Hose.decoded(record.path("data")), answer);
            }
            return new Reply(200, body.toString());
        };
    }

    void behave(Function<Request, Reply> changed) {
        behaviour = changed;
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
