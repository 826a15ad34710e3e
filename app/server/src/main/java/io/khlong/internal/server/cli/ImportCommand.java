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
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code khlong import}. */
@Command(
        name = "import",
        description = "Fills a store that no server is using from an exported file.",
        mixinStandardHelpOptions = true,
        versionProvider = KhlongCommand.Version.class)
final class ImportCommand implements Runnable {
    @Mixin
    private final StoreFlags store = new StoreFlags();

    @Option(names = "--replace", description = "Discard what the store holds.")
    private boolean replace;

    @Option(names = "--dry-run", description = "Check the file and the store, and change nothing.")
    private boolean dryRun;

    @Mixin
    private final ProgressFlag progress = new ProgressFlag();

    @Parameters(paramLabel = "FILE", description = "The file to read, or - for standard input.")
    private @Nullable Path file;

    @Override
    public void run() {
        String result;
        try (ProgressBar bar = progress.start(Terminal.ofProcess())) {
            result = dryRun
                    ? Transfers.checkImport(store.offline(), requireNonNull(file), replace, bar)
                    : Transfers.importInto(store.offline(), requireNonNull(file), replace, bar);
        }
        System.out.println(result);
    }
}
