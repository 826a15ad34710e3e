package io.khlong.internal.plugin.config;

import io.khlong.internal.wire.aws.Interceptor;
import java.nio.file.Path;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * Another server's config file. That server has one account and region, so every client of the service finds the file's resources.
 *
 * @param suffix how the name of such a file ends, in lower case
 * @param reader translates it into Khlong's own form, and tells its second argument of each setting that it cannot honour
 * @param calls accepts what that server does and AWS does not
 */
public record ForeignConfig(
        String service, String suffix, BiFunction<Path, Consumer<String>, ConfigNode> reader, Interceptor calls) {}
