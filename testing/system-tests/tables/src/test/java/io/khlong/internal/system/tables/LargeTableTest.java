package io.khlong.internal.system.tables;

import static io.khlong.internal.system.tables.TestTable.item;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

class LargeTableTest {
    private static final int ITEMS = 250;
    private static final String PADDING = "x".repeat(300_000);

    @TempDir
    private Path folder;

    private ServerProcess serve() throws IOException {
        return ServerProcess.serveUnder(
                List.of("env", "_JAVA_OPTIONS=-Xmx64m -XX:+UseParallelGC -XX:+ExitOnOutOfMemoryError"),
                folder.resolve("data"),
                folder.resolve("errors"));
    }

    @Test
    void aTableLargerThanTheHeapOutlivesAKillDuringItsBackfill() throws IOException {
        String name;
        try (ServerProcess server = serve();
                DynamoDbClient client = Clients.connect(DynamoDbClient.builder(), server.endpoint())) {
            TestTable table = TestTable.create(client);
            name = table.name();
            for (int i = 0; i < ITEMS; i++) {
                table.put("pk", "" + i, "owner", "a", "padding", PADDING);
            }
            table.addIndex("by-owner", projection -> projection.projectionType("KEYS_ONLY"), "owner");
            server.kill();
        }
        try (ServerProcess server = serve();
                DynamoDbClient client = Clients.connect(DynamoDbClient.builder(), server.endpoint())) {
            TestTable table = new TestTable(client, name);
            table.awaitIndexes();

            assertThat(table.scan(scan -> scan.indexName("by-owner"))).hasSize(ITEMS);
            assertThat(table.scan(scan -> scan.projectionExpression("pk")
                            .filterExpression("size(padding) = :n")
                            .expressionAttributeValues(item(":n", PADDING.length()))))
                    .hasSize(ITEMS);
        }
    }
}
