package io.khlong.internal.server.cli;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.server.StartException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;

/** The {@code khlong} command. Whatever stops a start is reported in one line on standard error. */
@Command(
        name = "khlong",
        description = "A durable, self-hosted server for AWS's messaging APIs.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class)
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.getProperties()
                .putIfAbsent("java.util.logging.SimpleFormatter.format", "%1$tFT%1$tT.%1$tL %4$s %5$s%6$s%n");
        // Sampling buffers for leaks costs a stack trace each time, and a second buffer class at every call site.
        System.getProperties().putIfAbsent("io.netty.leakDetection.level", "disabled");
        Environment environment = new Environment(System.getenv());
        int status = new CommandLine(new Main())
                .addSubcommand(new ServeCommand(environment))
                .setDefaultValueProvider(environment)
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setParameterExceptionHandler((fault, given) -> {
                    report(fault.getMessage() + hint(fault, environment));
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((fault, command, parsed) -> {
                    if (!(fault instanceof StartException)) {
                        throw fault;
                    }
                    report(String.valueOf(fault.getMessage()));
                    return CommandLine.ExitCode.SOFTWARE;
                })
                .execute(args);
        if (status != CommandLine.ExitCode.OK) {
            System.exit(status);
        }
    }

    private static String hint(ParameterException fault, Environment environment) {
        String variable = fault.getArgSpec() == null ? null : environment.variableOf(fault.getArgSpec());
        return variable == null
                ? " (see " + fault.getCommandLine().getCommandSpec().qualifiedName() + " --help)"
                : " (" + variable + " also sets it)";
    }

    private static void report(String message) {
        System.err.println("khlong: " + message.replaceAll("\\p{Cntrl}+", " "));
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"Khlong " + requireNonNullElse(version, "(unpackaged)")};
        }
    }
}
