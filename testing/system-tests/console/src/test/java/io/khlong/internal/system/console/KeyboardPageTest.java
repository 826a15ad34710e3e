package io.khlong.internal.system.console;

import static io.khlong.internal.system.support.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.RawHttp;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;

class KeyboardPageTest extends ServicePages {
    @Test
    void everyControlOfEveryPageTabAndFormTakesTheFocusAndHasAName() throws IOException {
        createOneOfEach();
        visit("");
        BROWSER.expect(".map", "jobs.fifo");

        String report;
        try (InputStream script = getClass().getResourceAsStream("keyboard-walk.js")) {
            report = (String) BROWSER.run(new String(script.readAllBytes(), UTF_8));
        }

        assertThat(report.lines())
                .allMatch(line -> line.endsWith(": fine"))
                .contains(
                        "Queues, Groups: fine",
                        "Topics, Subscribe: fine",
                        "Kinesis queues, Configure: fine",
                        "Triggers, Skipped: fine",
                        "Server, Nodes: fine")
                .hasSizeGreaterThan(60);
    }

    private void createOneOfEach() {
        String jobs = aws.queue("jobs.fifo");
        aws.sqs.sendMessage(send -> send.queueUrl(jobs).messageBody("job").messageGroupId("g"));
        String topic = aws.topic("news");
        aws.subscribe(topic, "sqs", aws.arn("sqs", "absent"), Map.of());
        aws.subscribe(topic, "email", "reader@example.com", Map.of());
        aws.publish(topic, "story", "any");
        aws.kinesis.createStream(stream -> stream.streamName("clicks"));
        call("Kinesis_20131202.CreateQueue", "1.1", """
                {'QueueName': 'workers',
                 'StreamConfigurationList': [{'StreamARN': '%s', 'StartingPosition': {'Type': 'LATEST'}}]}""".formatted(aws.arn("kinesis", "stream/clicks")));
        String bucket = newBucket();
        s3().putObject(put -> put.bucket(bucket).key("object"), RequestBody.empty());
        firehose("lake", bucket, settings -> {});
        aws.putToFirehose("lake", "record");
        call("DynamoDB_20120810.CreateTable", "1.0", """
                {'TableName': 'app', 'BillingMode': 'PAY_PER_REQUEST',
                 'KeySchema': [{'AttributeName': 'leaseKey', 'KeyType': 'HASH'}],
                 'AttributeDefinitions': [{'AttributeName': 'leaseKey', 'AttributeType': 'S'}]}""");
        aws.queue("parcels");
        call(
                "lambda.CreateEventSourceMapping",
                "1.0",
                "{'FunctionName': 'ship', 'EventSourceArn': '" + aws.arn("sqs", "parcels") + "'}");
        eventually(() -> assertThat(aws.console("firehose/history?name=lake").path("deliveries"))
                .isNotEmpty());
    }

    private void call(String target, String version, String body) {
        var reply = RawHttp.post(
                SERVER.endpoint() + "/_khlong/aws",
                body.replace('\'', '"'),
                "X-Amz-Target",
                target,
                "Content-Type",
                "application/x-amz-json-" + version,
                "X-Khlong-Account",
                aws.account);
        assertThat(reply.statusCode()).as(reply.body()).isBetween(200, 202);
    }
}
