package io.khlong.internal.system.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.kit.auth.AccessKey;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.TestServer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.sqs.SqsClient;

class CommandAccessTest {
    @RegisterExtension
    static final TestServer SERVER = Keys.server(
            allowed("reader", "'sqs:ReceiveMessage'", "*"),
            allowed("keeper", "'sqs:*'", "arn:aws:sqs:us-east-1:111111111111:dead"));

    private static AccessKey allowed(String id, String actions, String resource) {
        return Keys.limited(
                id,
                Keys.OWNERS_ACCOUNT,
                "{'Effect':'Allow','Action':'khlong:Inspect','Resource':'*'},{'Effect':'Allow','Action':[" + actions
                        + "],'Resource':'" + resource + "'}");
    }

    @Test
    void aCommandNeedsWhatTheSameWorkWouldNeedThroughAws() {
        SqsClient sqs = SERVER.client(SqsClient.builder(), Keys.OWNER, Clients.REGION);
        Stream.of("dead", "source").forEach(name -> sqs.createQueue(queue -> queue.queueName(name)));
        byte[] letter = "{\"body\":\"a b+c/é\",\"deadLetterSource\":\"source\"}".getBytes(UTF_8);
        Shell owner = Shell.as(SERVER, Keys.OWNER);
        Shell reader = Shell.as(SERVER, "reader");
        Shell keeper = Shell.as(SERVER, "keeper");
        owner.feed(letter, "queue load dead -").expect(0);

        assertThat(new Shell(SERVER.endpoint(), Map.of()).run("status").expect(4))
                .contains("AWS_ACCESS_KEY_ID");
        Shell.as(SERVER, Keys.POWERLESS).run("queue list").expect(4);
        Shell.as(SERVER, Keys.STRANGER).run("queue peek dead").expect(3);
        Shell.as(SERVER, Keys.STRANGER)
                .run("queue peek dead --account " + Keys.OWNERS_ACCOUNT)
                .expect(4);
        assertThat(reader.run("queue dump dead --state ready,delayed --text", "a b+c/é")
                        .json())
                .hasSize(1);
        for (String command : List.of(
                "queue delete dead --all",
                "queue release dead",
                "queue move dead --dry-run",
                "queue consumers dead",
                "stream consumers s",
                "topic undelivered",
                "topic resend --all",
                "stream tail s")) {
            reader.run(command).expect(4);
        }
        reader.feed(letter, "queue load dead -").expect(4);
        sqs.receiveMessage(call -> call.queueUrl("source"));
        assertThat(owner.run("queue consumers source --json").json().get(0).findValuesAsString("keyId"))
                .containsExactly(Keys.OWNER);
        assertThat(keeper.run("queue move dead").expect(4)).contains("sqs:SendMessage", ":source");
        keeper.run("queue move dead --to source").expect(4);
        keeper.feed(letter, "queue load dead -").expect(4);

        assertThat(owner.run("queue move dead").expect(0)).isEqualTo("Moved 1 message.\n");
    }
}
