package io.khlong.internal.system.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** Requests that no SDK would make. */
public final class RawHttp {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private RawHttp() {}

    /** Headers are given as name, value, name, value. */
    public static HttpResponse<String> get(String url, String... headers) {
        return send(HttpRequest.newBuilder(URI.create(url)), headers);
    }

    public static HttpResponse<String> delete(String url) {
        return send(HttpRequest.newBuilder(URI.create(url)).DELETE());
    }

    public static HttpResponse<String> put(String url, String body, String... headers) {
        return send(HttpRequest.newBuilder(URI.create(url)).PUT(HttpRequest.BodyPublishers.ofString(body)), headers);
    }

    public static HttpResponse<String> post(String url, String body, String... headers) {
        return post(url, body.getBytes(UTF_8), headers);
    }

    public static HttpResponse<String> post(String url, byte[] body, String... headers) {
        return send(
                HttpRequest.newBuilder(URI.create(url)).POST(HttpRequest.BodyPublishers.ofByteArray(body)), headers);
    }

    /** Moves the clock of a server that has test controls, and returns when its timers have run. */
    public static void advanceClock(URI endpoint, Duration jump, String... headers) {
        String seconds = BigDecimal.valueOf(jump.toMillis(), 3).toPlainString();
        HttpResponse<String> response = post(endpoint + "/_khlong/clock/advance?seconds=" + seconds, "", headers);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    }

    private static HttpResponse<String> send(HttpRequest.Builder request, String... headers) {
        try {
            return CLIENT.send(
                    (headers.length == 0 ? request : request.headers(headers)).build(),
                    HttpResponse.BodyHandlers.ofString());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
