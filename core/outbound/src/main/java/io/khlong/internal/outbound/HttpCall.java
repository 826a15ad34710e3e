package io.khlong.internal.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;

/**
 * A request to the outside.
 *
 * @param url sent as it is, so its path and query must already be percent-encoded; credentials in it are not sent
 *     unless {@linkplain #withCredentialsFromUrl asked for}
 * @param timeout for the whole call, from name resolution to the reply's last byte
 * @param maxReplyBytes how much of the reply's body is read
 */
public record HttpCall(
        String method,
        URI url,
        Map<String, String> headers,
        CallBody body,
        Duration timeout,
        int maxReplyBytes,
        CallMemory memory) {

    /** A call with no headers that waits 15 seconds and reads up to 64 KiB. */
    public static HttpCall of(String method, URI url, byte[] body) {
        return of(method, url, CallBody.of(body));
    }

    public static HttpCall of(String method, URI url, CallBody body) {
        return new HttpCall(method, url, Map.of(), body, Duration.ofSeconds(15), 64 * 1024, CallMemory.FIXED);
    }

    /** Whether a call to this text could be made. */
    public static boolean isUrl(String text) {
        try {
            var unused = PooledHttpClient.hostOf(new URI(text));
            return true;
        } catch (URISyntaxException | CallFailedException e) {
            return false;
        }
    }

    public HttpCall withHeader(String name, String value) {
        return withHeaders(Map.of(name, value));
    }

    public HttpCall withHeaders(Map<String, String> added) {
        Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.putAll(headers);
        all.putAll(added);
        return new HttpCall(method, url, all, body, timeout, maxReplyBytes, memory);
    }

    public boolean hasCredentialsInUrl() {
        return url.getRawAuthority().contains("@");
    }

    /** Sends any user and password in the URL as Basic authentication. */
    public HttpCall withCredentialsFromUrl() {
        if (!hasCredentialsInUrl()) {
            return this;
        }
        String authority = url.getRawAuthority();
        String credentials = URLDecoder.decode(
                authority.substring(0, authority.lastIndexOf('@')).replace("+", "%2B"), UTF_8);
        return withHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }

    public HttpCall withTimeout(Duration limit) {
        return new HttpCall(method, url, headers, body, limit, maxReplyBytes, memory);
    }

    public HttpCall withMaxReplyBytes(int limit) {
        return new HttpCall(method, url, headers, body, timeout, limit, memory);
    }

    public HttpCall withMemory(CallMemory source) {
        return new HttpCall(method, url, headers, body, timeout, maxReplyBytes, source);
    }
}
