package io.khlong.internal.server.cli;

import io.khlong.internal.plugin.cli.ClientCommand;
import io.khlong.internal.plugin.cli.CommandFailure;
import io.khlong.internal.plugin.cli.CommandGroup;
import io.khlong.internal.plugin.cli.ExitStatus;
import io.khlong.internal.plugin.cli.ServerFlags;
import io.khlong.internal.plugin.cli.Terminal;
import io.khlong.internal.server.plugins.Plugins;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileProperty;

/** The commands that work on a running server: {@code status}, and each service's own. */
public final class ClientCommands {
    private ClientCommands() {}

    static void addTo(CommandLine khlong) {
        khlong.addSubcommand(new StatusCommand());
        Plugins.ALL.forEach(plugin -> plugin.commands().forEach(khlong::addSubcommand));
    }

    /** Runs one of them as the process would, and returns its exit status. */
    public static int run(List<String> arguments, Map<String, String> variables, Terminal terminal) {
        return run(KhlongCommand.parse(arguments), variables, terminal);
    }

    /** Whether the arguments name one of them, or a group of them. */
    static boolean includes(ParseResult parsed) {
        Object command = parsed.subcommand().commandSpec().userObject();
        if (command instanceof ExportCommand) {
            return parsed.subcommand().hasMatchedOption("--endpoint");
        }
        return command instanceof ClientCommand || command instanceof CommandGroup;
    }

    static int run(ParseResult parsed, Map<String, String> variables, Terminal terminal) {
        List<CommandLine> words = parsed.asCommandLineList();
        CommandLine last = words.get(words.size() - 1);
        if (!(last.getCommand() instanceof ClientCommand command)) {
            throw new ParameterException(
                    last,
                    "Give one of these commands: "
                            + String.join(", ", last.getSubcommands().keySet()));
        }
        // Java replaces what the locale cannot decode, and such a text would quietly match nothing.
        if (parsed.originalArgs().stream().anyMatch(argument -> argument.indexOf(0xFFFD) >= 0)) {
            throw new ParameterException(last, "An argument has characters that this locale lacks; set LC_ALL=C.UTF-8");
        }
        try {
            try {
                command.run(terminal, variables, ClientCommands::profile);
            } finally {
                terminal.flush();
            }
            return ExitStatus.DONE.code;
        } catch (CommandFailure e) {
            if (e.status() != ExitStatus.PIPE_CLOSED) {
                terminal.note("khlong: " + e.getMessage());
            }
            return e.status().code;
        }
    }

    private static ServerFlags.Identity profile(String name) {
        try (ProfileCredentialsProvider provider = ProfileCredentialsProvider.create(name)) {
            return new ServerFlags.Identity(
                    SdkCredentials.from(provider),
                    ProfileFile.defaultProfileFile()
                            .profile(name)
                            .flatMap(found -> found.property(ProfileProperty.REGION))
                            .orElse(null));
        } catch (RuntimeException e) {
            // The SDK's own message lists every profile.
            throw ExitStatus.DENIED.because(
                    "AWS_PROFILE is '" + name + "', but AWS's files have no usable credentials under that name");
        }
    }
}
