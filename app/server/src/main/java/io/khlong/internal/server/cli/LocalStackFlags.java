package io.khlong.internal.server.cli;

import io.khlong.internal.plugin.config.HttpUrlConverter;
import io.khlong.internal.server.localstack.LocalStackOptions;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags behind {@link LocalStackOptions}. */
final class LocalStackFlags {
    @Option(
            names = "--init-dir",
            paramLabel = "DIR",
            split = ",",
            description = "Run the .sh and .py scripts in it at each start, with awslocal on their path. Repeatable.")
    private List<Path> initFolders = new ArrayList<>();

    @Option(
            names = "--forward-url",
            paramLabel = "URL",
            converter = HttpUrlConverter.class,
            description = "Pass calls for services that Khlong does not serve to this emulator.")
    private @Nullable URI forwardUrl;

    LocalStackOptions toOptions() {
        return new LocalStackOptions(initFolders, forwardUrl);
    }
}
