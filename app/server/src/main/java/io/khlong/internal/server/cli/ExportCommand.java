package io.khlong.internal.server.cli;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.ClientCommand;
import io.khlong.internal.plugin.cli.ProgressBar;
import io.khlong.internal.plugin.cli.ProgressFlag;
import io.khlong.internal.plugin.cli.Terminal;
import io.khlong.internal.server.LiveExport;
import io.khlong.internal.server.Transfers;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code khlong export}. */
@Command(
        name = "export",
        description =
                "Writes all of a store to a file: a running server's with --endpoint, or else that of --data or --store.",
        versionProvider = KhlongCommand.Version.class)
final class ExportCommand extends ClientCommand implements Runnable {
    @Mixin
    private final StoreFlags store = new StoreFlags();

    @Mixin
    private final ProgressFlag progress = new ProgressFlag();

    @Parameters(paramLabel = "FILE", description = "The file to write, or - for standard output.")
    private @Nullable Path file;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    @Spec
    private @Nullable CommandSpec command;

    @Override
    protected void run(AdminClient server, Terminal terminal) {
        refuse(
                "does not go with --endpoint, which exports all of that server's store",
                "--data",
                "--store",
                "--config",
                "--account");
        String result;
        try (ProgressBar bar = progress.start(terminal)) {
            result = LiveExport.save(server, requireNonNull(file), bar);
        }
        terminal.note(result);
    }

    private void refuse(String reason, String... flags) {
        CommandLine line = requireNonNull(command).commandLine();
        for (String flag : flags) {
            if (line.getParseResult().hasMatchedOption(flag)) {
                throw new ParameterException(line, flag + " " + reason);
            }
        }
    }

    @Override
    public void run() {
        refuse("is for a running server, so it needs --endpoint", "--region", "--account", "--ca-bundle");
        String result;
        try (ProgressBar bar = progress.start(Terminal.ofProcess())) {
            result = Transfers.export(store.offline(), requireNonNull(file), bar);
        }
        // Standard output may be carrying the data.
        System.err.println(result);
    }
}
