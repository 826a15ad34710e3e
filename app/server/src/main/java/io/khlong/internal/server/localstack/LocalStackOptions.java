package io.khlong.internal.server.localstack;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What lets a set-up that was made for LocalStack work.
 *
 * @param initFolders their scripts run at each start, one folder after another
 * @param forwardUrl null to refuse calls to services that are not served
 */
public record LocalStackOptions(
        List<Path> initFolders, @Nullable URI forwardUrl) {
    public static final LocalStackOptions NONE = new LocalStackOptions(List.of(), null);

    public LocalStackOptions {
        initFolders = List.copyOf(initFolders);
    }
}
