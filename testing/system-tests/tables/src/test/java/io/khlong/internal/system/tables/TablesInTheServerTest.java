package io.khlong.internal.system.tables;

import static io.khlong.internal.system.tables.TestTable.item;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.server.KhlongServer;
import io.khlong.internal.server.cli.CommandLineOptions;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.RawHttp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.ProvisionedThroughputExceededException;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** What the server does for any service: the config file, reset, fault rules, metrics and encryption. */
class TablesInTheServerTest {
    private static final String LEASES = """
            tables:
              leases:
                partition-key: pk
            """;

    @TempDir
    private Path folder;

    private KhlongServer server;
    private DynamoDbClient client;
    private TestTable leases;

    private void start(String yaml, String... flags) throws IOException {
        stop();
        Path file = Files.writeString(folder.resolve("khlong.yaml"), yaml);
        server = KhlongServer.start(CommandLineOptions.parse(Stream.concat(
                        Stream.of(
                                "--port=0", "--test-controls", "--data=" + folder.resolve("data"), "--config=" + file),
                        Stream.of(flags))
                .toList()));
        client = Clients.connect(DynamoDbClient.builder(), server.endpoint());
        leases = new TestTable(client, "leases");
    }

    @AfterEach
    void stop() {
        if (server != null) {
            client.close();
            server.close();
            server = null;
        }
    }

    private void control(String route, String body) {
        var reply = RawHttp.post(server.endpoint() + "/_khlong/" + route, body.replace('\'', '"'));
        assertThat(reply.statusCode()).as(reply.body()).isLessThan(300);
    }

    @Test
    void theConfigFileMakesATableAndLaterAddsToItButNeverRebuildsIt() throws IOException {
        start(LEASES);
        leases.put("pk", "a", "owner", "w", "since", 1, "note", "n", "other", "o");
        String more = LEASES + """
                    time-to-live: expires
                    deletion-protection: true
                    tags: {team: a}
                    indexes:
                      by-owner: {partition-key: owner, sort-key: {name: since, type: N}, include: [note]}
                """;

        start(more);
        start(more);

        assertThat(leases.scan(scan -> scan.indexName("by-owner")))
                .containsExactly(item("pk", "a", "owner", "w", "since", 1, "note", "n"));
        assertThat(leases.describe().deletionProtectionEnabled()).isTrue();
        assertThat(client.describeTimeToLive(describe -> describe.tableName("leases"))
                        .timeToLiveDescription()
                        .attributeName())
                .isEqualTo("expires");
        assertThat(client.listTagsOfResource(
                                list -> list.resourceArn(leases.describe().tableArn()))
                        .tags())
                .hasSize(1);

        control("reset", "");
        assertThat(leases.describe())
                .returns(0L, TableDescription::itemCount)
                .returns(true, TableDescription::hasGlobalSecondaryIndexes);
        assertThatThrownBy(() -> start(more.replace("[note]", "[other]")))
                .hasMessageContaining("line 8: the index 'by-owner' exists with another key or projection");
        assertThatThrownBy(() -> start(LEASES.replace("pk", "id")))
                .hasMessageContaining("line 2: the table 'leases' exists with another key");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tables: [leases]                                       | 'leases' needs a 'partition-key'
            tables: {leases: {partition-key: {name: a, type: X}}}  | 'type' must be one of S, N, B, not 'X'
            tables: {leases: {partition-key: a, ttl: b}}           | unknown key 'ttl'
            tables: {ab: {partition-key: a}}                       | Member must have length greater than or equal to 3
            """)
    void aMistakeInTheFileIsNamed(String yaml, String mistake) {
        assertThatThrownBy(() -> start(yaml, "--store=memory"))
                .hasMessageContaining("line 1")
                .hasMessageContaining(mistake);
    }

    @Test
    void faultRulesThrottleCallsAndLeaveEntriesUnprocessed() throws IOException {
        start(LEASES, "--store=memory");
        List<WriteRequest> writes = Stream.of("a", "b", "c")
                .map(key -> TestTable.toPut(item("pk", key)))
                .toList();
        KeysAndAttributes keys = KeysAndAttributes.builder()
                .keys(List.of(item("pk", "b"), item("pk", "c")))
                .consistentRead(true)
                .build();

        control("faults", "{'effect':'throttle','service':'dynamodb','resource':'leases','count':1}");
        assertThatExceptionOfType(ProvisionedThroughputExceededException.class).isThrownBy(() -> leases.put("pk", "a"));
        control("faults", "{'effect':'partial-failure','operation':'BatchWriteItem','count':1}");
        control("faults", "{'effect':'partial-failure','operation':'BatchGetItem','count':1}");

        assertThat(client.batchWriteItem(batch -> batch.requestItems(Map.of("leases", writes)))
                        .unprocessedItems())
                .isEqualTo(Map.of("leases", writes.subList(0, 1)));
        assertThat(leases.get("a")).isEmpty();
        BatchGetItemResponse read = client.batchGetItem(batch -> batch.requestItems(Map.of("leases", keys)));
        assertThat(read.responses().get("leases")).containsExactly(item("pk", "c"));
        assertThat(read.unprocessedKeys().get("leases"))
                .isEqualTo(keys.copy(rest -> rest.keys(List.of(item("pk", "b")))));
    }

    @Test
    void metricsCountItemsAndWhatHappensToThem() throws IOException {
        start(LEASES + "    time-to-live: expires\n", "--store=memory");
        leases.put("pk", "a");
        leases.put("pk", "b", "expires", Instant.now().getEpochSecond() - 60);
        leases.get("a");
        assertThatThrownBy(() -> leases.update("a", update -> update.conditionExpression("attribute_exists(x)")));

        Map<String, Double> metrics = RawHttp.get(server.endpoint() + "/_khlong/metrics")
                .body()
                .lines()
                .filter(line -> line.contains("table=\"leases\""))
                .collect(Collectors.toMap(
                        line -> line.substring("khlong_dynamodb_".length(), line.indexOf('{')),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));

        assertThat(metrics)
                .isEqualTo(Map.of(
                        "items",
                        1.0,
                        "size_bytes",
                        3.0,
                        "items_read_total",
                        1.0,
                        "items_written_total",
                        2.0,
                        "conditional_check_failed_total",
                        1.0,
                        "time_to_live_deleted_items_total",
                        1.0));
    }

    @Test
    void anEncryptedFolderShowsNoAttributeAndNoPartitionKey() throws IOException {
        Path key = Files.writeString(folder.resolve("key"), "11".repeat(32));
        start(LEASES + "    indexes: {by-owner: {partition-key: owner}}\n", "--encryption-key-file=" + key);
        leases.put("pk", "confidential-key", "owner", "confidential-owner", "confidential-name", "confidential-value");

        try (Stream<Path> files = Files.walk(folder.resolve("data/store"))) {
            StringBuilder stored = new StringBuilder();
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                stored.append(Files.readString(file, ISO_8859_1));
            }
            String shifted = "confidential"
                    .chars()
                    .mapToObj(letter -> Character.toString(letter + 1))
                    .collect(Collectors.joining());
            assertThat(Stream.of("confidential", shifted, "mfbtft").filter(text -> stored.indexOf(text) >= 0))
                    .as("of these, only the table's name, which a store key holds with each byte raised by one")
                    .containsExactly("mfbtft");
        }
    }
}
