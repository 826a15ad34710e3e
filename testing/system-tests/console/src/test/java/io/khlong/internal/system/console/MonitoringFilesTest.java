package io.khlong.internal.system.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.sqs.message.QueueTarget;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Holds the dashboard and the alert rules to what a server really reports. */
class MonitoringFilesTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private static final Path FILES = Path.of("../../../deploy/monitoring");

    @Test
    void everyMetricAndLabelThatTheyNameIsInAScrape() throws IOException {
        useOneOfEverything();
        String dashboard = Files.readString(FILES.resolve("dashboard.json"));
        String both = dashboard + Files.readString(FILES.resolve("alerts.yaml"));
        Set<String> metrics = found("(khlong_\\w+)", both);
        Set<String> labels = found("\\{\\{(?: \\$labels\\.)?(\\w+)", both);
        // Prometheus adds it.
        labels.remove("instance");

        assertThat(RawAws.JSON.readTree(dashboard).findValues("expr")).hasSizeGreaterThan(30);
        assertThat(metrics).hasSizeGreaterThan(30);
        Await.eventually(() -> {
            String scrape = RawHttp.get(SERVER.endpoint() + "/_khlong/metrics").body();
            assertThat(found("(?m)^(khlong_\\w+)", scrape)).containsAll(metrics);
            assertThat(found("[{,](\\w+)=\"", scrape)).containsAll(labels);
        });
    }

    private static void useOneOfEverything() {
        Aws before = new Aws(SERVER, Clients.ACCOUNT);
        before.queue("damaged");
        Address damaged = QueueTarget.address(new Arn("sqs", Clients.REGION, Clients.ACCOUNT, "damaged"));
        SERVER.restartWithDamaged(List.of(damaged));

        Aws aws = new Aws(SERVER, Clients.ACCOUNT);
        aws.queue("q");
        String topic = aws.topic("t");
        aws.subscribe(topic, "sqs", aws.arn("sqs", "missing"), Map.of());
        aws.publish(topic, "undelivered", "any");
        aws.firehose("f");

        RawAws raw = new RawAws(SERVER.endpoint());
        raw.kinesis("CreateStream", "{'StreamName': 's'}");
        raw.kinesis(
                "CreateQueue",
                "{'QueueName': 'q', 'StreamConfigurationList': [{'StreamARN': '%s'}]}",
                aws.arn("kinesis", "stream/s"));
        String iterator = raw.kinesis(
                        "GetShardIterator",
                        "{'StreamName': 's', 'ShardId': 'shardId-000000000000', 'ShardIteratorType': 'LATEST'}")
                .path("ShardIterator")
                .asString();
        raw.kinesis("GetRecords", "{'ShardIterator': '%s'}", iterator);

        RawHttp.put(SERVER.endpoint() + "/bucket", "");
        RawHttp.post(SERVER.endpoint().toString(), """
                {"TableName": "table", "BillingMode": "PAY_PER_REQUEST", "KeySchema": [{"AttributeName": "k", "KeyType": "HASH"}],
                 "AttributeDefinitions": [{"AttributeName": "k", "AttributeType": "S"}]}
                """, "X-Amz-Target", "DynamoDB_20120810.CreateTable");
    }

    private static Set<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
