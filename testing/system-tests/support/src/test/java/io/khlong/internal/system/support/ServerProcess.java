package io.khlong.internal.system.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The packaged server as a process of its own, for what only a real start or a real kill can show. */
public final class ServerProcess implements AutoCloseable {
    private static final String LISTENING = "Listening on ";

    /** How a process that was not meant to start ended. */
    public record Exit(int status, String output, List<String> errorLines) {}

    private final Process process;
    private final List<String> startLog = new ArrayList<>();

    private ServerProcess(Process process) {
        this.process = process;
    }

    /** Runs {@code khlong serve} on a free port, with test controls, and returns when it is ready. */
    public static ServerProcess serve(Path dataFolder, String... moreFlags) throws IOException {
        return start(Map.of(), serving(dataFolder, moreFlags));
    }

    /** The same under another command, such as a tracer, with standard error going to a file. */
    public static ServerProcess serveUnder(List<String> wrapper, Path dataFolder, Path errors, String... moreFlags)
            throws IOException {
        return launch(wrapper, serving(dataFolder, moreFlags), errors).awaitReady();
    }

    /** Returns at once, before the server is {@linkplain #awaitReady ready}. The wrapper may be empty. */
    public static ServerProcess launch(List<String> wrapper, List<String> arguments, Path errors) throws IOException {
        ProcessBuilder builder = builder(Map.of(), arguments);
        builder.command().addAll(0, wrapper);
        return new ServerProcess(builder.redirectError(errors.toFile()).start());
    }

    private static List<String> serving(Path dataFolder, String... moreFlags) {
        List<String> arguments =
                new ArrayList<>(List.of("serve", "--port", "0", "--test-controls", "--data", dataFolder.toString()));
        arguments.addAll(List.of(moreFlags));
        return arguments;
    }

    public static ServerProcess start(Map<String, String> environment, List<String> arguments) throws IOException {
        return new ServerProcess(builder(environment, arguments)
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start())
                .awaitReady();
    }

    public ServerProcess awaitReady() throws IOException {
        BufferedReader output = process.inputReader(UTF_8);
        for (String line = output.readLine(); !"Ready.".equals(line); line = output.readLine()) {
            assertThat(line).as("the server's output after " + startLog).isNotNull();
            startLog.add(line);
        }
        return this;
    }

    public static Exit runToExit(Map<String, String> environment, String... arguments)
            throws IOException, InterruptedException {
        try (ServerProcess run =
                new ServerProcess(builder(environment, List.of(arguments)).start())) {
            assertThat(run.process.waitFor(60, TimeUnit.SECONDS)).as("it exits").isTrue();
            return new Exit(
                    run.process.exitValue(),
                    new String(run.process.getInputStream().readAllBytes(), UTF_8),
                    run.process.errorReader(UTF_8).lines().toList());
        }
    }

    /** What runs {@code khlong}, before its arguments. */
    public static List<String> command() {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx256m"));
        String classes = System.getProperty("khlong.classes");
        if (classes != null) {
            // Java ignores an archive that is missing, or that was made from other jars.
            command.addAll(List.of("-XX:SharedArchiveFile=" + classes, "-Xlog:cds*=off"));
        }
        command.addAll(List.of("-jar", System.getProperty("khlong.jar")));
        return command;
    }

    private static ProcessBuilder builder(Map<String, String> environment, List<String> arguments) {
        List<String> command = new ArrayList<>(command());
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.matches("KHLONG_.*|.*JAVA.*_OPTIONS"));
        builder.environment().putAll(environment);
        return builder;
    }

    /** What it printed before {@code Ready.} */
    public List<String> startLog() {
        return startLog;
    }

    public URI endpoint() {
        String line = startLog.stream()
                .filter(each -> each.startsWith(LISTENING))
                .findFirst()
                .orElseThrow();
        return URI.create(line.substring(LISTENING.length()));
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public long pid() {
        return process.pid();
    }

    /** Waits for it to stop by itself, and returns its status. */
    public int awaitExit() {
        return process.onExit().orTimeout(60, TimeUnit.SECONDS).join().exitValue();
    }

    /** {@code kill -9}. */
    public void kill() {
        // Under a tracer the server is the child, and the tracer then ends its output and exits.
        List<ProcessHandle> children = process.children().toList();
        if (!children.isEmpty()) {
            children.forEach(ProcessHandle::destroyForcibly);
            awaitExit();
        }
        process.destroyForcibly().onExit().join();
    }

    /** SIGTERM. */
    public void terminate() {
        process.destroy();
        process.onExit().join();
    }

    /** SIGTERM, without waiting for the end. The output can still be read. */
    public void beginTerminating() {
        process.toHandle().destroy();
    }

    /** What it prints after {@code Ready.}, until it ends. */
    public List<String> remainingOutput() {
        return process.inputReader(UTF_8).lines().toList();
    }

    @Override
    public void close() {
        kill();
    }
}
