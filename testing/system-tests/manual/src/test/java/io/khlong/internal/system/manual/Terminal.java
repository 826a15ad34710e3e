package io.khlong.internal.system.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A shell that keeps its variables and functions from one block of commands to the next, as a reader's does. */
final class Terminal implements AutoCloseable {
    static final String AWS_CLI = System.getProperty("khlong.aws", "aws");

    // Version 1 of the CLI ignores AWS_ENDPOINT_URL for SQS, so a page that left out the flag would call AWS.
    private static final String START = """
            set -o pipefail
            trap 'step_failed=true' ERR
            aws() {
              [ "$1 $2" = "--endpoint-url $KHLONG_ENDPOINT" ] || { echo "aws needs --endpoint-url first"; return 1; }
              command "$AWS_CLI" "$@"
            }
            """;

    /** Standard output and error together, and whether any of the commands failed. */
    record Result(String output, boolean failed) {}

    private final Path folder;
    private final Process shell;

    Terminal(Path folder, URI endpoint) throws IOException {
        this.folder = folder;
        ProcessBuilder builder =
                new ProcessBuilder("bash").directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.matches("(?i)AWS_.*|KHLONG_.*|.*_proxy|.*JAVA.*_OPTIONS"));
        builder.environment()
                .putAll(Map.of(
                        "AWS_CLI", AWS_CLI,
                        "AWS_ACCESS_KEY_ID", "test",
                        "AWS_SECRET_ACCESS_KEY", "test",
                        "AWS_EC2_METADATA_DISABLED", "true",
                        "AWS_CONFIG_FILE", "/dev/null",
                        "AWS_SHARED_CREDENTIALS_FILE", "/dev/null",
                        "KHLONG_ENDPOINT", endpoint.toString(),
                        "TMPDIR", folder.toString()));
        shell = builder.start();
        type(START);
    }

    Result run(String commands) {
        try {
            Path script = Files.writeString(Files.createTempFile(folder, "step", ".sh"), commands);
            Path output = Files.createTempFile(folder, "step", ".txt");
            type("step_failed=false; . '" + script + "' < /dev/null > '" + output + "' 2>&1; echo $step_failed\n");
            String failed = shell.inputReader(UTF_8).readLine();
            assertThat(failed).as("the shell's answer").isIn("true", "false");
            return new Result(Files.readString(output), Boolean.parseBoolean(failed));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void type(String lines) throws IOException {
        Writer keyboard = shell.outputWriter(UTF_8);
        keyboard.write(lines);
        keyboard.flush();
    }

    @Override
    public void close() {
        shell.descendants().forEach(ProcessHandle::destroyForcibly);
        shell.destroyForcibly().onExit().join();
    }
}
