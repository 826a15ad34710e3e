package io.khlong.internal.system.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What a stream's consumers keep: a table with an index and an item that will expire, a queue's lease, and a metric. */
final class ConsumersState implements KeptState {
    private static final String STREAM = RawAws.arn("kinesis", "stream/elastic");
    private static final String QUEUE_NOTE = "kinesis-queue";
    private static final String HANDLE_NOTE = "kinesis-queue-handle";

    @Override
    public void write(Site site) {
        if (!RawHttp.get(site.aws().endpoint() + "/_localstack/health").body().contains("dynamodb")) {
            // A release from before tables is writing the fixture.
            return;
        }
        RawAws aws = site.aws();
        aws.tables("CreateTable", """
                {'TableName': 'leases', 'BillingMode': 'PAY_PER_REQUEST',
                 'KeySchema': [{'AttributeName': 'id', 'KeyType': 'HASH'}, {'AttributeName': 'n', 'KeyType': 'RANGE'}],
                 'AttributeDefinitions': [{'AttributeName': 'id', 'AttributeType': 'S'},
                   {'AttributeName': 'n', 'AttributeType': 'N'}, {'AttributeName': 'holder', 'AttributeType': 'S'}],
                 'GlobalSecondaryIndexes': [{'IndexName': 'by-holder', 'Projection': {'ProjectionType': 'ALL'},
                   'KeySchema': [{'AttributeName': 'holder', 'KeyType': 'HASH'}]}]}""");
        aws.tables(
                "UpdateTimeToLive",
                "{'TableName': 'leases', 'TimeToLiveSpecification': {'Enabled': true, 'AttributeName': 'until'}}");
        aws.tables("PutItem", """
                {'TableName': 'leases', 'Item': {'id': {'S': 'a'}, 'n': {'N': '-1.5'}, 'holder': {'S': 'worker'},
                 'seen': {'M': {'shards': {'SS': ['x']}}}}}""");

        site.note(
                QUEUE_NOTE,
                aws.kinesis("CreateQueue", """
                {'QueueName': 'workers', 'StreamConfigurationList': [{'StreamARN': '%s'}]}""", STREAM).path("QueueDescription").path("QueueARN"));
    }

    @Override
    public void writeFleeting(Site site) {
        if (!site.notes().containsKey(QUEUE_NOTE)) {
            return;
        }
        RawAws aws = site.aws();
        putJob(aws, "first");
        JsonNode leased = aws.kinesis(
                        "ReceiveQueueRecords",
                        "{'QueueARN': '%s', 'VisibilityTimeoutSeconds': 600}",
                        site.noted(QUEUE_NOTE))
                .path("QueueRecords")
                .path(0);
        site.note(HANDLE_NOTE, leased.path("ReceiptHandle"));
        long now = leased.path("ApproximateArrivalTimestamp").asLong();
        putJob(aws, "second");
        aws.tables(
                "PutItem",
                "{'TableName': 'leases', 'Item': {'id': {'S': 'a'}, 'n': {'N': '7'}, 'until': {'N': '%d'}}}",
                now + 600);
        RawHttp.post(
                aws.endpoint() + "/?Action=PutMetricData&Version=2010-08-01&Namespace=kept"
                        + "&MetricData.member.1.MetricName=Lag&MetricData.member.1.Value=3",
                "");
    }

    @Override
    public void check(Site site) {
        if (!site.notes().containsKey(QUEUE_NOTE)) {
            return;
        }
        RawAws aws = site.aws();
        assertThat(sortKeysDescending(aws)).containsExactly("7", "-1.5");
        assertThat(aws.tables("Scan", "{'TableName': 'leases', 'IndexName': 'by-holder'}")
                        .path("Items"))
                .singleElement()
                .asString()
                .contains("worker", "shards");
        assertThat(RawHttp.get(aws.endpoint() + "/_khlong/metrics").body()).contains("namespace=\"kept\"");

        assertThat(receiveJobs(site)).containsExactly("second");
        aws.kinesis(
                "AcknowledgeQueueRecords",
                "{'QueueARN': '%s', 'Entries': [{'ReceiptHandle': '%s'}]}",
                site.noted(QUEUE_NOTE),
                site.noted(HANDLE_NOTE));
    }

    @Override
    public void checkLater(Site site) {
        if (site.notes().containsKey(QUEUE_NOTE)) {
            assertThat(sortKeysDescending(site.aws())).containsExactly("-1.5");
            assertThat(receiveJobs(site)).containsExactly("second");
        }
    }

    private static void putJob(RawAws aws, String text) {
        aws.kinesis("PutRecord", "{'StreamName': 'elastic', 'PartitionKey': 'k', 'Data': '%s'}", RawAws.base64(text));
    }

    private static List<String> receiveJobs(Site site) {
        return site.aws()
                .kinesis("ReceiveQueueRecords", "{'QueueARN': '%s'}", site.noted(QUEUE_NOTE))
                .path("QueueRecords")
                .valueStream()
                .map(job -> RawAws.text(job.path("Data")))
                .toList();
    }

    private static List<String> sortKeysDescending(RawAws aws) {
        return aws.tables("Query", """
                {'TableName': 'leases', 'KeyConditionExpression': 'id = :a', 'ScanIndexForward': false,
                 'ExpressionAttributeValues': {':a': {'S': 'a'}}}""")
                .path("Items")
                .valueStream()
                .map(item -> item.path("n").path("N").asString())
                .toList();
    }
}
