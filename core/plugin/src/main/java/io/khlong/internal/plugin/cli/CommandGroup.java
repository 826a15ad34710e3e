package io.khlong.internal.plugin.cli;

import picocli.CommandLine.Option;

/** A word, such as {@code queue}, that is followed by one of its commands. */
public abstract class CommandGroup {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;
}
