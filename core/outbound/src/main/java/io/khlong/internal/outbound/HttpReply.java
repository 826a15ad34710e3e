package io.khlong.internal.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the outside answered.
 *
 * @param headers by lower-case name; repeated ones are joined with commas
 * @param cookies each Set-Cookie header, which cannot be told apart once they are joined
 * @param truncated whether the body went on past the call's bound
 */
public record HttpReply(int status, Map<String, String> headers, List<String> cookies, byte[] body, boolean truncated) {
    public HttpReply(int status, Map<String, String> headers, byte[] body, boolean truncated) {
        this(status, headers, List.of(), body, truncated);
    }

    public @Nullable String header(String name) {
        return headers.get(name.toLowerCase(Locale.ROOT));
    }

    public boolean isSuccess() {
        return status >= 200 && status < 300;
    }

    /** Whether the status says that the same call may work later. */
    public boolean isWorthRetrying() {
        return isWorthRetrying(status);
    }

    public static boolean isWorthRetrying(int status) {
        return status >= 500 || status == 429;
    }

    public String text() {
        return new String(body, UTF_8);
    }
}
