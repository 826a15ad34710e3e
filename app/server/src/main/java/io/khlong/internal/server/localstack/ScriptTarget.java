package io.khlong.internal.server.localstack;

import io.khlong.internal.kit.auth.AccessKey;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a script reaches this server.
 *
 * @param key null on a server without keys
 * @param certificate what to trust, if the endpoint is an https one
 */
public record ScriptTarget(
        URI endpoint, @Nullable AccessKey key, @Nullable Path certificate) {}
