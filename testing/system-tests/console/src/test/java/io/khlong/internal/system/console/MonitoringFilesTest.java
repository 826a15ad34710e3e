package io.khlong.internal.system.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.plugin.console.Measure;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.plugin.console.SeriesSource;
import io.khlong.internal.server.limits.AccountLimit;
import io.khlong.internal.server.plugins.Plugins;
import io.khlong.internal.sqs.message.QueueTarget;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Holds the dashboard, the alert rules and the manual to what a server really reports. */
class MonitoringFilesTest {
    @RegisterExtension
    static final TestServer SERVER =
            new TestServer(options -> options.accountLimits(new AccountLimit(100_000, Map.of()), AccountLimit.NONE));

    private static final Path FILES = Path.of("../../../deploy/monitoring");

    @Test
    void everyMetricAndLabelThatTheyNameIsInAScrape() throws IOException {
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

    @Test
    void theManualHasEveryMetricOnceAndNoOther() throws IOException {
        List<String> documented = Files.readString(Path.of("../../../docs/monitoring.md"))
                .lines()
                .filter(line -> line.startsWith("| `khlong_"))
                .flatMap(row -> found("(khlong_\\w+)", row.substring(0, row.indexOf(" | "))).stream())
                .toList();

        Await.eventually(() -> {
            String scrape = RawHttp.get(SERVER.endpoint() + "/_khlong/metrics").body();
            Set<String> metrics = found("(?m)^# TYPE (\\w+)", scrape);
            // A scrape leaves out those that have no value yet.
            Plugins.ALL.stream().flatMap(MonitoringFilesTest::declaredMetrics).forEach(metrics::add);
            assertThat(documented).containsExactlyInAnyOrderElementsOf(metrics);
        });
    }

    private static Stream<String> declaredMetrics(ServicePlugin plugin) {
        List<String> names = new ArrayList<>();
        for (ResourceKind<?> kind : plugin.resourceKinds()) {
            kind.measures()
                    .forEach(measure -> names.add(kind.service() + "_" + measure.metric()
                            + (measure.type() == Measure.Type.COUNTER ? "_total" : "")));
            kind.scopeGauges().forEach(gauge -> names.add(kind.service() + "_" + gauge.metric()));
        }
        for (SeriesSource<?> source : plugin.seriesSources()) {
            source.metrics().forEach(metric -> names.add(metric.name() + (metric.counter() ? "_total" : "")));
        }
        return names.stream().map(name -> "khlong_" + name);
    }

    @BeforeAll
    static void useOneOfEverything() {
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
        RawHttp.put(SERVER.endpoint() + "/bucket/small", "x");
        assertThat(RawHttp.put(SERVER.endpoint() + "/bucket/large", "x".repeat(150_000))
                        .statusCode())
                .isEqualTo(503);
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
