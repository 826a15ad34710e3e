package io.khlong.internal.kit.admin;

import io.khlong.internal.kit.Arn;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Whoever has passed the guard of an {@link AdminRoute}. */
public interface AdminCaller {
    /** The caller of a server without keys, who sees every account and may do anything. */
    AdminCaller ANYONE = new AdminCaller() {
        @Override
        public @Nullable String account() {
            return null;
        }

        @Override
        public CompletableFuture<Void> require(String action, Arn resource) {
            return CompletableFuture.allOf();
        }
    };

    /** The one account that the caller may see, or null for all. */
    @Nullable
    String account();

    /** Null on a server without keys. */
    default @Nullable String keyId() {
        return null;
    }

    /** Fails with a 403 unless the key's policy and the resource's allow an action, such as {@code sqs:PurgeQueue}. */
    CompletableFuture<Void> require(String action, Arn resource);
}
