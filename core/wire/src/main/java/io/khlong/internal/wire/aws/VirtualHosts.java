package io.khlong.internal.wire.aws;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a bucket's name from a Host header.
 *
 * @param serverNames the server's own names, in lower case, in front of which a bucket's can stand
 */
public record VirtualHosts(List<String> serverNames) {
    private static final Pattern UNDER_S3 = Pattern.compile(
            "(.+)\\.s3(?:[.-][a-z0-9.-]+)?\\.(?:amazonaws\\.com(?:\\.cn)?|localhost(?:\\.localstack\\.cloud)?)");

    /** For a name of the form BUCKET.s3 under AWS's domain or localhost, which can only mean a bucket. Otherwise null. */
    @Nullable
    String certainBucketIn(@Nullable String authority) {
        if (authority == null || !authority.contains(".s3")) {
            return null;
        }
        String host = bare(authority);
        Matcher named = UNDER_S3.matcher(host);
        return !serverNames.contains(host) && named.matches() ? named.group(1) : null;
    }

    /** Null if the request names its bucket in the path. */
    public @Nullable String bucketIn(@Nullable String authority) {
        String certain = certainBucketIn(authority);
        if (authority == null || certain != null) {
            return certain;
        }
        String host = bare(authority);
        if (serverNames.contains(host) || host.startsWith("s3.")) {
            return null;
        }
        String shortest = null;
        for (String name : serverNames) {
            int length = host.length() - name.length() - 1;
            if (length > 0
                    && host.endsWith(name)
                    && host.charAt(length) == '.'
                    && (shortest == null || length < shortest.length())) {
                shortest = host.substring(0, length);
            }
        }
        return shortest != null && shortest.endsWith(".s3")
                ? shortest.substring(0, shortest.lastIndexOf('.'))
                : shortest;
    }

    /** Without the port and any final dot, and in lower case. */
    public static String bare(String authority) {
        String host = authority.strip().toLowerCase(Locale.ROOT);
        int colon = host.lastIndexOf(':');
        host = colon > host.lastIndexOf(']') ? host.substring(0, colon) : host;
        return host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
    }
}
