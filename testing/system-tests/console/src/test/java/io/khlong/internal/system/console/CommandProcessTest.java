package io.khlong.internal.system.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.ServerProcess;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only real processes show: exit statuses, variables and TLS. */
class CommandProcessTest {
    @TempDir
    Path folder;

    @Test
    void worksOverTlsWithAKeyAndTheGeneratedCertificate() throws Exception {
        Path data = folder.resolve("data");
        Path config = Files.writeString(folder.resolve("khlong.yaml"), "queues:\n  orders:\n");
        Path dump = Files.writeString(folder.resolve("dump"), "{\"body\":\"é\"}");
        String secret = "a-secret-that-is-long-enough";
        Shell shell;
        try (ServerProcess server = ServerProcess.start(
                Map.of("KHLONG_ACCESS_KEYS", "ops:" + secret + ":000000000000"),
                List.of("serve", "--port", "0", "--tls", "--data", data.toString(), "--config", config.toString()))) {
            Map<String, String> variables = new HashMap<>(
                    Map.of("AWS_ACCESS_KEY_ID", "ops", "AWS_SECRET_ACCESS_KEY", secret, "AWS_REGION", "us-east-1"));
            shell = new Shell(server.endpoint(), variables);
            assertThat(shell.run("status").expect(5)).contains("--ca-bundle");
            assertThat(new Shell(URI.create("http://" + server.endpoint().getAuthority()), variables)
                            .run("status")
                            .expect(4))
                    .contains("only over TLS");
            variables.put("AWS_CA_BUNDLE", data.resolve("tls/certificate.pem").toString());
            variables.put("KHLONG_ENDPOINT", server.endpoint().toString());
            shell.run("queue load orders", dump).expect(0);

            ServerProcess.Exit moved = ServerProcess.runToExit(variables, "queue", "move", "orders");
            assertThat(moved.status()).isEqualTo(6);
            assertThat(moved.output()).isEqualTo("Moved 0 messages.\n");
            assertThat(moved.errorLines()).singleElement().asString().startsWith("khlong: Left 1 message in place.");
        }
        shell.run("status").expect(5);

        Path backup = folder.resolve("backup");
        assertThat(ServerProcess.runToExit(
                                Map.of(), "export", "--progress", "--data", data.toString(), backup.toString())
                        .errorLines())
                .anyMatch(line -> line.startsWith("Exporting ["));
        ServerProcess.Exit checked = ServerProcess.runToExit(
                Map.of(),
                "import",
                "--replace",
                "--dry-run",
                "--progress",
                "--data",
                data.toString(),
                backup.toString());
        assertThat(checked.output()).startsWith("Would import").endsWith("and discard what it holds.\n");
        assertThat(checked.errorLines()).anyMatch(line -> line.startsWith("Checking ["));
    }

    @Test
    void theCompletionScriptKnowsEveryCommandsFlags() throws Exception {
        Path script = folder.resolve("completion");
        // It is longer than a pipe holds, so it is read as it comes.
        try (ServerProcess run = ServerProcess.launch(List.of(), List.of("completion"), folder.resolve("errors"))) {
            Files.write(script, run.remainingOutput());
        }

        Process bash = new ProcessBuilder(
                        "bash",
                        "-c",
                        "source \"$0\"; COMP_WORDS=(khlong queue move --dr); COMP_CWORD=3; COMP_LINE='khlong queue move --dr'; _complete_khlong; echo $COMPREPLY",
                        script.toString())
                .start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8)).isEqualTo("--dry-run\n");
    }
}
