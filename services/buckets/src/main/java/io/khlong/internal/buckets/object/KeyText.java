package io.khlong.internal.buckets.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** An object's key where it stands in a URL, a listing or an event. */
public final class KeyText {
    private KeyText() {}

    /** As in a form, except that slashes stay. */
    public static String encode(String key) {
        return URLEncoder.encode(key, UTF_8).replace("%2F", "/");
    }
}
