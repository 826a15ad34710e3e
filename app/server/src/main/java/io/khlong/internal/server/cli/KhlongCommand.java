package io.khlong.internal.server.cli;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.plugin.cli.Terminal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** {@code khlong}: parses the arguments, and runs the command that they name. */
@Command(
        name = "khlong",
        description = "A durable, self-hosted server for AWS's messaging APIs.",
        mixinStandardHelpOptions = true,
        versionProvider = KhlongCommand.Version.class)
final class KhlongCommand {
    private KhlongCommand() {}

    static void run(List<String> arguments, Map<String, String> variables) {
        SettingSources sources = new SettingSources(variables);
        try {
            run(arguments, variables, sources);
        } catch (ParameterException e) {
            Main.exit(CommandLine.ExitCode.USAGE, explain(e, sources));
        }
    }

    private static void run(List<String> arguments, Map<String, String> variables, SettingSources sources) {
        ParseResult parsed = parse(arguments);
        if (parsed.asCommandLineList().stream().anyMatch(CommandLine::isUsageHelpRequested)) {
            // Picocli spells its own -h and -V as variables.
            parsed.commandSpec().commandLine().setInterpolateVariables(true);
        }
        if (CommandLine.printHelpIfRequested(parsed)) {
            return;
        }
        if (!parsed.hasSubcommand()) {
            throw new ParameterException(parsed.commandSpec().commandLine(), "Give a command, such as serve");
        }
        if (ClientCommands.includes(parsed)) {
            System.exit(ClientCommands.run(parsed, variables, Terminal.ofProcess()));
        }
        if (parsed.subcommand().commandSpec().userObject() instanceof CompletionCommand completion) {
            completion.print();
            return;
        }
        Runnable command = commandOf(arguments, parsed, sources);
        Preloader.await();
        command.run();
    }

    /** The command that was parsed, with what the sources add to its arguments. */
    static Runnable commandOf(List<String> arguments, ParseResult parsed, SettingSources sources) {
        List<String> more = sources.argumentsAfter(parsed.subcommand());
        ParseResult complete = more.isEmpty()
                ? parsed
                : parse(Stream.concat(arguments.stream(), more.stream()).toList());
        Runnable command = complete.subcommand().commandSpec().commandLine().getCommand();
        if (command instanceof ServeCommand serve) {
            serve.use(sources.file(), new Rereading(arguments, sources));
        }
        return command;
    }

    static String explain(ParameterException mistake, SettingSources sources) {
        String origin = sources.originOf(mistake.getArgSpec(), mistake.getValue());
        String help = " (see " + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help)";
        // A stray argument is quoted, and may be an access key or a database's URL.
        String message = String.valueOf(mistake.getMessage())
                .replaceAll(":(?! )[^,]+?(:\\d{12})(?=[',])", ":****$1")
                .replaceAll("(://[^:/@']*):[^']*@", "$1:****@");
        return origin == null ? message + help : origin + ": " + message;
    }

    static ParseResult parse(List<String> arguments) {
        CommandLine commands = new CommandLine(new KhlongCommand()).addSubcommand(ServeCommand.create());
        // Reading a command's flags takes milliseconds, so a server's start skips the other commands.
        if (arguments.isEmpty() || !arguments.get(0).equals("serve")) {
            ClientCommands.addTo(commands);
            commands.addSubcommand(new ExportCommand())
                    .addSubcommand(new ImportCommand())
                    .addSubcommand(new EncryptCommand())
                    .addSubcommand(new CompletionCommand());
        }
        return commands.setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .parseArgs(arguments.toArray(String[]::new));
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = KhlongCommand.class.getPackage().getImplementationVersion();
            return new String[] {"Khlong " + requireNonNullElse(version, "(unpackaged)")};
        }
    }
}
