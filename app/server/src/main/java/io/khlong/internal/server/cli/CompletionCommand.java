package io.khlong.internal.server.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code khlong completion}. */
@Command(
        name = "completion",
        description = "Prints a script that completes commands and flags in bash and zsh.",
        footer = "%nAdd this to your shell's start-up file: source <(khlong completion)",
        mixinStandardHelpOptions = true,
        versionProvider = KhlongCommand.Version.class)
final class CompletionCommand {
    @Spec
    private @Nullable CommandSpec spec;

    void print() {
        System.out.print(AutoComplete.bash("khlong", requireNonNull(spec).root().commandLine()));
    }
}
