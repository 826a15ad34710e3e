package io.khlong.internal.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.server.DatabaseOptions;
import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.server.limits.AccountLimit;
import io.khlong.internal.store.postgres.LocalPostgres;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TenantsTest {
    private static final int QUEUES = 12;

    @TempDir
    private Path folder;

    @Test
    void theNodesShareAnAccountsStorageLimitAndEachKnowsEveryConsumer() {
        String schema = LocalPostgres.shared().newSchema();
        ServerOptions options = ServerOptions.builder()
                .port(0)
                .dataFolder(folder)
                .database(new DatabaseOptions(LocalPostgres.shared().urlOf(schema), null, null))
                .accountLimits(new AccountLimit(QUEUES * 10_000L, Map.of()), AccountLimit.NONE)
                .build();
        try (KhlongServer first = KhlongServer.start(options);
                KhlongServer second = KhlongServer.start(options)) {
            new Ownership(LocalPostgres.shared(), schema).awaitSpreadOver(2);
            RawAws aws = new RawAws(first.endpoint());
            for (int n = 0; n < QUEUES; n++) {
                aws.sqs("CreateQueue", "{'QueueName': 'q%d'}", n);
                aws.sqs("SendMessage", "{'QueueUrl': 'q%d', 'MessageBody': '%s'}", n, "x".repeat(10_000));
                aws.sqs("ReceiveMessage", "{'QueueUrl': 'q%d'}", n);
                assertThat(RawHttp.get(second.endpoint() + "/_khlong/api/v1/queue/consumers?name=q" + n)
                                .body())
                        .contains("\"address\":\"127.0.0.1\"", "\"messages\":1");
            }

            // An empty load adds nothing, so only the sum of both nodes can bring the account to its limit.
            List<KhlongServer> nodes = List.of(first, second);
            Await.until("both refuse", () -> nodes.stream().allMatch(node -> statusOfALoad(node) == 429));
            aws.sqs("PurgeQueue", "{'QueueUrl': 'q0'}");
            Await.until("both accept", () -> nodes.stream().allMatch(node -> statusOfALoad(node) == 200));
        }
    }

    private static int statusOfALoad(KhlongServer node) {
        return RawHttp.post(node.endpoint() + "/_khlong/api/v1/queue/load?name=q0", "")
                .statusCode();
    }
}
