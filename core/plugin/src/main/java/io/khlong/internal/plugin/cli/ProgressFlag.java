package io.khlong.internal.plugin.cli;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag of every command that can take long. */
public final class ProgressFlag {
    @Option(
            names = "--progress",
            negatable = true,
            description = "Show progress (default: if standard error is a terminal).")
    private @Nullable Boolean wanted;

    public ProgressBar start(Terminal terminal) {
        return new ProgressBar(terminal, requireNonNullElse(wanted, terminal.showsProgress()), wanted != null);
    }
}
