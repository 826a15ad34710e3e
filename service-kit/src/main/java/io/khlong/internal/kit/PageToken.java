package io.khlong.internal.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A listing's {@code NextToken}: the last name returned, with a checksum so that a damaged token is noticed. */
public final class PageToken {
    private PageToken() {}

    public static String after(String name) {
        return OpaqueToken.encode(name.getBytes(UTF_8));
    }

    /** The name to go on after: null for no token. {@code invalid} makes the service's error for a bad one. */
    public static @Nullable String position(@Nullable String token, Supplier<? extends RuntimeException> invalid) {
        if (token == null || token.isEmpty()) {
            return null;
        }
        byte[] name = OpaqueToken.decode(token);
        if (name == null) {
            throw invalid.get();
        }
        return new String(name, UTF_8);
    }
}
