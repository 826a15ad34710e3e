package io.khlong.internal.wire.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.wire.http.Exchange;
import io.khlong.internal.wire.http.ResponseStream;
import io.khlong.internal.wire.query.Parameters;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A REST request as its handler sees it, and what the handler adds to the reply beyond the operation's output. */
public final class RestCall {
    private static final String AMZ = "x-amz-";

    private final Exchange exchange;
    private final String path;
    private final String requestId;
    private final Map<String, String> parameters = new HashMap<>();

    /** A presigned URL can carry headers in its query, since whoever follows it would not know to send them. */
    private final Map<String, String> headersInQuery = new HashMap<>();

    private final Map<String, String> replyHeaders = new LinkedHashMap<>();
    private Map<String, String> labels = Map.of();
    private @Nullable ChunkSignatures signatures;
    private @Nullable RequestPayload payload;
    private int status;
    private @Nullable Consumer<ResponseStream> replyBody;

    /** The path is the exchange's, after whatever part of it the host stands for. It throws if the URL is malformed. */
    public RestCall(Exchange exchange, String path, String requestId) {
        this.exchange = exchange;
        this.path = path;
        this.requestId = requestId;
        // For its error, which would otherwise come at some later use of the path.
        var unused = Parameters.decode(path);
        Parameters.forEachIn(exchange.query().getBytes(ISO_8859_1), (name, value) -> {
            parameters.put(name, value);
            String header = name.toLowerCase(Locale.ROOT);
            // SDKs presign an upload with the checksum of an empty body, which S3 ignores.
            if (header.startsWith("if-") || (header.startsWith(AMZ) && !header.contains("-checksum-"))) {
                headersInQuery.put(header, asBytes(value.strip()));
            }
        });
    }

    /** HTTP's headers are bytes, which Java holds as one character each. */
    public static String asBytes(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    public Exchange exchange() {
        return exchange;
    }

    /** Still percent-encoded. */
    public String path() {
        return path;
    }

    public String requestId() {
        return requestId;
    }

    public @Nullable String parameter(String name) {
        return parameters.get(name);
    }

    Set<String> parameterNames() {
        return parameters.keySet();
    }

    public @Nullable String header(String name) {
        String value = exchange.header(name);
        return value != null || headersInQuery.isEmpty() ? value : headersInQuery.get(name.toLowerCase(Locale.ROOT));
    }

    /** By what follows the prefix, in lower case. */
    Map<String, String> headersStartingWith(String prefix) {
        Map<String, String> found = new TreeMap<>();
        headersInQuery.forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                found.put(name.substring(prefix.length()), value);
            }
        });
        for (String name : exchange.headerNames()) {
            if (name.regionMatches(true, 0, prefix, 0, prefix.length())) {
                found.put(
                        name.substring(prefix.length()).toLowerCase(Locale.ROOT),
                        String.join(",", exchange.headers(name)));
            }
        }
        return found;
    }

    void setLabels(Map<String, String> encoded) {
        labels = encoded;
    }

    public @Nullable String label(String name) {
        String encoded = labels.get(name);
        return encoded == null ? null : Parameters.decode(encoded);
    }

    /** For a server that checks signatures. It comes before the payload is asked for. */
    public void checkChunksWith(ChunkSignatures checker) {
        signatures = checker;
    }

    /** Throws a {@link BodyException} if the headers that describe it are wrong. */
    public RequestPayload payload() {
        if (payload == null) {
            payload = new RequestPayload(exchange, signatures);
        }
        return payload;
    }

    /** For the reply, whether that is the output or an error. */
    public void addReplyHeader(String name, String value) {
        replyHeaders.put(name, value);
    }

    public Map<String, String> replyHeaders() {
        return replyHeaders;
    }

    /** In place of the route's. */
    public void setStatus(int success) {
        status = success;
    }

    int statusOr(int usual) {
        return status == 0 ? usual : status;
    }

    /** Has the writer send the body of a successful reply, whose length the output gives. */
    public void setReplyBody(Consumer<ResponseStream> writer) {
        replyBody = writer;
    }

    @Nullable
    Consumer<ResponseStream> replyBody() {
        return replyBody;
    }
}
