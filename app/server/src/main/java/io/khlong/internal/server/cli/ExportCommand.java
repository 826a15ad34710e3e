package io.khlong.internal.server.cli;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.plugin.cli.ProgressBar;
import io.khlong.internal.plugin.cli.ProgressFlag;
import io.khlong.internal.plugin.cli.Terminal;
import io.khlong.internal.server.Transfers;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code khlong export}. */
@Command(
        name = "export",
        description = "Writes all of a store to a file. A cluster may go on running; a single server must be stopped.",
        mixinStandardHelpOptions = true,
        versionProvider = KhlongCommand.Version.class)
final class ExportCommand implements Runnable {
    @Mixin
    private final StoreFlags store = new StoreFlags();

    @Mixin
    private final ProgressFlag progress = new ProgressFlag();

    @Parameters(paramLabel = "FILE", description = "The file to write, or - for standard output.")
    private @Nullable Path file;

    @Override
    public void run() {
        String result;
        try (ProgressBar bar = progress.start(Terminal.ofProcess())) {
            result = Transfers.export(store.offline(), requireNonNull(file), bar);
        }
        // Standard output may be carrying the data.
        System.err.println(result);
    }
}
