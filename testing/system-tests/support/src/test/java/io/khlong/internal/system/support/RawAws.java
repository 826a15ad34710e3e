package io.khlong.internal.system.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.CancellationException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Calls the services in their wire protocols, at far less cost than an SDK. It makes one attempt at a call. A JSON
 * body is a format string, which may use single quotes.
 */
public record RawAws(URI endpoint, Duration timeout) {
    public static final JsonMapper JSON =
            JsonMapper.builder().enable(JsonReadFeature.ALLOW_SINGLE_QUOTES).build();

    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .executor(Runnable::run)
            .build();

    public RawAws(URI endpoint) {
        this(endpoint, Duration.ofMinutes(2));
    }

    /** A call that did not succeed. */
    public static final class Failure extends RuntimeException {
        public enum Kind {
            /** Nothing listens at the endpoint, so the call had no effect. */
            UNREACHABLE,
            /** The connection broke, or the answer took too long. */
            UNANSWERED,
            SERVER_ERROR,
            /** A 4xx, which a retry would not mend. */
            REFUSED
        }

        private final Kind kind;

        Failure(Kind kind, String message) {
            super(message);
            this.kind = kind;
        }

        public Kind kind() {
            return kind;
        }
    }

    public static String arn(String service, String resource) {
        return "arn:aws:" + service + ":" + Clients.REGION + ":" + Clients.ACCOUNT + ":" + resource;
    }

    public static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    public static String text(JsonNode base64) {
        return new String(Base64.getDecoder().decode(base64.asString()), UTF_8);
    }

    /** A queue's bare name serves as its URL. */
    public JsonNode sqs(String operation, String body, Object... values) {
        return json("AmazonSQS." + operation, "1.0", body, values);
    }

    public JsonNode kinesis(String operation, String body, Object... values) {
        return json("Kinesis_20131202." + operation, "1.1", body, values);
    }

    public JsonNode firehose(String operation, String body, Object... values) {
        return json("Firehose_20150804." + operation, "1.1", body, values);
    }

    public JsonNode tables(String operation, String body, Object... values) {
        return json("DynamoDB_20120810." + operation, "1.0", body, values);
    }

    /** Parameters are given as name, value, name, value. */
    public JsonNode sns(String operation, String... parameters) {
        StringBuilder form = new StringBuilder("Version=2010-03-31&Action=" + operation);
        for (int i = 0; i < parameters.length; i += 2) {
            form.append('&').append(parameters[i]).append('=').append(URLEncoder.encode(parameters[i + 1], UTF_8));
        }
        return post(
                        operation,
                        form.toString(),
                        "Content-Type",
                        "application/x-www-form-urlencoded",
                        "Accept",
                        "application/json")
                .path(operation + "Response")
                .path(operation + "Result");
    }

    @SuppressWarnings("AnnotateFormatMethod") // Callers build some of their formats from parts.
    private JsonNode json(String target, String version, String body, Object... values) {
        String strict = JSON.readTree(body.formatted(values)).toString();
        return post(target, strict, "Content-Type", "application/x-amz-json-" + version, "X-Amz-Target", target);
    }

    private JsonNode post(String operation, String body, String... headers) {
        HttpRequest request = HttpRequest.newBuilder(endpoint)
                .timeout(timeout)
                .headers(headers)
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        try {
            HttpResponse<String> response = CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
            int status = response.statusCode();
            if (status != 200) {
                throw new Failure(
                        status >= 500 ? Failure.Kind.SERVER_ERROR : Failure.Kind.REFUSED,
                        operation + ": " + status + " " + response.body());
            }
            return JSON.readTree(response.body());
        } catch (IOException e) {
            throw new Failure(
                    e instanceof ConnectException ? Failure.Kind.UNREACHABLE : Failure.Kind.UNANSWERED,
                    operation + ": " + e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
