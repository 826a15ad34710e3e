package io.khlong.internal.wire.rest;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an operation of a REST API is called.
 *
 * @param path with a label, such as {@code {Bucket}}, for each segment that is an input. One that ends in + takes the rest
 * @param query the parameters that it must have
 * @param headers the same for headers
 * @param status that of a successful reply
 */
public record RestRoute(
        String operation, String method, List<String> path, List<String> query, List<String> headers, int status) {
    /** The labels' values, still percent-encoded, or null if this is not the route of that path. */
    @Nullable
    Map<String, String> labelsIn(String requested) {
        Map<String, String> labels = new HashMap<>(4);
        int start = 1;
        for (String segment : path) {
            int slash = segment.endsWith("+}") ? -1 : requested.indexOf('/', start);
            int end = slash < 0 ? requested.length() : slash;
            if (start >= end) {
                return null;
            }
            String value = requested.substring(start, end);
            if (segment.startsWith("{")) {
                labels.put(segment.substring(1, segment.length() - (segment.endsWith("+}") ? 2 : 1)), value);
            } else if (!segment.equals(value)) {
                return null;
            }
            start = end + 1;
        }
        return start >= requested.length() ? labels : null;
    }
}
