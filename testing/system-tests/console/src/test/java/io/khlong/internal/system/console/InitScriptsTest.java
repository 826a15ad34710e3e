package io.khlong.internal.system.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.cli.CommandLineOptions;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.ServerProcess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class InitScriptsTest {
    @TempDir
    Path folder;

    @Test
    void scriptsRunInOrderBeforeTheServerIsReadyAndTheirFatesAreTold() throws IOException {
        // It stands in for the AWS CLI, to show what that is given.
        write(
                        "bin/aws",
                        "#!/bin/sh\necho \"$* $AWS_ACCESS_KEY_ID ${AWS_PROFILE:-}${AWS_ENDPOINT_URL_SQS:-}$AWS_QUEUE\"")
                .toFile()
                .setExecutable(true);
        write("init/ready.d/a b/nested.py", "print('nested')");
        write("init/ready.d/2.sh", "#!/bin/sh -e\nfalse\necho unreached");
        write("init/ready.d/10.sh", """
                until curl -fs "$AWS_ENDPOINT_URL/_localstack/health" > /dev/null; do sleep 0.1; done
                curl -fs "$AWS_ENDPOINT_URL/?Action=CreateQueue&QueueName=made" > /dev/null
                awslocal sqs list-queues --endpoint-url=http://127.0.0.1:1
                """);
        write("init/ready.d/3.sh", "#!/bin/sh\r\necho unreached\r\n");
        write("init/ready.d/data.json", "{}");
        write("init/ready.d/..data/10.sh", "echo unreached");
        write("init/start.d/z.sh", "echo first");
        write("init/shutdown.d/a.sh", "echo unreached");
        List<String> variables = List.of(
                "env",
                "PATH=" + folder.resolve("bin") + ":" + System.getenv("PATH"),
                "AWS_ACCESS_KEY_ID=the-users-own",
                "AWS_PROFILE=production",
                "AWS_ENDPOINT_URL_SQS=http://127.0.0.1:1",
                "AWS_QUEUE=kept");

        try (ServerProcess server = launch(variables).awaitReady()) {
            URI url = server.endpoint();
            assertThat(server.startLog())
                    .containsSubsequence(
                            "first",
                            "--endpoint-url " + url
                                    + " sqs list-queues --endpoint-url=http://127.0.0.1:1 --endpoint-url " + url
                                    + " test kept",
                            "nested")
                    .doesNotContain("unreached");
            assertThat(new RawAws(url).sqs("ListQueues", "{}").toString()).contains("/made");
            JsonNode report = init(url, "");
            assertThat(report.at("/completed/READY").asBoolean()).isTrue();
            assertThat(report.path("scripts"))
                    .map(each -> each.path("stage").asString() + " "
                            + each.path("name").asString() + " "
                            + each.path("state").asString())
                    .containsExactly(
                            "START z.sh SUCCESSFUL",
                            "READY 10.sh SUCCESSFUL",
                            "READY 2.sh ERROR",
                            "READY 3.sh ERROR",
                            "READY nested.py SUCCESSFUL");
            assertThat(folder.resolve("errors"))
                    .content()
                    .contains("2.sh failed with status 1", "Unix line endings", "a.sh is not run");
            server.terminate();
        }
    }

    @Test
    void healthFailsWhileAScriptRunsAndAStopEndsIt() throws IOException {
        Path pid = folder.resolve("pid");
        write("init/1.sh", "sleep 60 & echo $! > '%1$s.new'; mv '%1$s.new' '%1$s'; wait".formatted(pid));
        write("init/2.sh", "touch '" + folder.resolve("second") + "'");
        CompletableFuture<Boolean> ended;

        try (KhlongServer server = start()) {
            ended = CompletableFuture.supplyAsync(server::runInitScripts);
            Await.until("the script has started", () -> Files.exists(pid));

            URI url = server.endpoint();
            for (String route : List.of("/_khlong/health", "/_localstack/health", "/health")) {
                assertThat(RawHttp.get(url + route).statusCode()).as(route).isEqualTo(503);
            }
            assertThat(RawHttp.get(url + "/_khlong/health/live").statusCode()).isEqualTo(200);
            assertThat(RawHttp.get(url + "/_khlong/metrics").body()).contains("khlong_ready 0.0");
            assertThat(init(url, "/ready").path("completed").asBoolean()).isFalse();
            assertThat(init(url, "/ready").findValuesAsString("state")).containsExactly("RUNNING", "UNKNOWN");
            assertThat(init(url, "/boot").path("completed").asBoolean()).isTrue();
        }

        assertThat(ended.join()).isFalse();
        long sleeper = Long.parseLong(Files.readString(pid).strip());
        // A process that has ended has no command, even before its parent has collected it.
        Await.until(
                "its child has ended",
                () -> ProcessHandle.of(sleeper)
                        .flatMap(each -> each.info().command())
                        .isEmpty());
        assertThat(folder.resolve("second")).doesNotExist();
    }

    @Test
    void aMissingFolderStopsTheStart() {
        assertThatThrownBy(this::start).hasMessageEndingWith("init is not a folder");
    }

    private List<String> flags() {
        return List.of(
                "--port=0",
                "--store=memory",
                "--data=" + folder.resolve("data"),
                "--init-dir=" + folder.resolve("init"));
    }

    private KhlongServer start() {
        return KhlongServer.start(CommandLineOptions.parse(flags()));
    }

    private ServerProcess launch(List<String> wrapper) throws IOException {
        List<String> arguments = new ArrayList<>(flags());
        arguments.add(0, "serve");
        return ServerProcess.launch(wrapper, arguments, folder.resolve("errors"));
    }

    private static JsonNode init(URI url, String stage) {
        return RawAws.JSON.readTree(
                RawHttp.get(url + "/_localstack/init" + stage).body());
    }

    private Path write(String name, String content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }
}
