package io.khlong.internal.buckets.bucket;

import org.jspecify.annotations.Nullable;

/**
 * What a notification says of the request behind it.
 *
 * @param event such as {@code ObjectCreated:Put}
 * @param baseUrl the start of the links in a topic's envelope
 */
public record EventCause(
        String event,
        String principal,
        String sourceIp,
        String requestId,
        @Nullable String traceHeader,
        String baseUrl) {
    public static final String PUT = "ObjectCreated:Put";

    /** For what a service does of its own accord. */
    public static EventCause ofService(String event, String service, String baseUrl) {
        String name = service + ".amazonaws.com";
        return new EventCause(event, name, name, "", null, baseUrl);
    }

    static EventCause expiry(String baseUrl) {
        return ofService("LifecycleExpiration:Delete", "s3", baseUrl);
    }
}
