package io.khlong.internal.system.console;

import static io.khlong.internal.system.support.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;

class BrowserTest {
    private static final String HOSTILE = "<img src=x onerror=alert(1)></pre><script>alert(2)</script>";
    private static final String FOREIGN = "คลอง 🛶 \u202eabc";

    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    @RegisterExtension
    static final TestServer GUARDED = Keys.server();

    @RegisterExtension
    static final Browser BROWSER = new Browser();

    private final Aws aws = new Aws(SERVER);

    @Test
    void aStreamsQueueIsCreatedConsumedAndDeleted() {
        visit("");
        BROWSER.click("New stream");
        BROWSER.submit("name", "clicks");
        BROWSER.click("Put a record");
        BROWSER.submit("body", HOSTILE + FOREIGN, "key", "<b>k</b>");
        BROWSER.clickOn(".tabs button:nth-child(2)");
        BROWSER.click("New queue");
        BROWSER.submit("name", "workers", "start", "TRIM_HORIZON");
        // The name, and then the counts: visible, in flight, dead letters, acknowledged and expired.
        BROWSER.expect("tbody", "workers10000");

        BROWSER.click("Receive");
        BROWSER.expect("dialog", HOSTILE + FOREIGN, "<b>k</b>", "1 receive");
        BROWSER.click("Acknowledge");
        BROWSER.expect("tbody", "workers00010");
        BROWSER.click("Close");
        BROWSER.click("Connections");
        BROWSER.expect(".panel", "workers", "Kinesis queue");

        BROWSER.clickOn(".tabs button:nth-child(2)");
        BROWSER.clickOn("tbody .danger");
        BROWSER.submit();
        BROWSER.expect(".panel", "No queues");
    }

    @Test
    void aBucketsKeysAndATablesItemsAreShownAsText() {
        String[] signed = {
            "Authorization",
            "AWS4-HMAC-SHA256 Credential=" + aws.account + "/20300101/us-east-1/s3/aws4_request, Signature=0"
        };
        String bucket = SERVER.endpoint() + "/shown";
        RawHttp.put(bucket, "", signed);
        RawHttp.put(bucket + "/" + URLEncoder.encode(HOSTILE + FOREIGN, UTF_8).replace("+", "%20"), "text", signed);
        RawAws tables = new RawAws(SERVER.endpoint());
        tables.tables("CreateTable", """
                {'TableName': 'shown', 'BillingMode': 'PAY_PER_REQUEST',
                 'KeySchema': [{'AttributeName': 'id', 'KeyType': 'HASH'}],
                 'AttributeDefinitions': [{'AttributeName': 'id', 'AttributeType': 'S'}]}""");
        tables.tables("PutItem", "{'TableName': 'shown', 'Item': {'id': {'S': '%s'}}}", HOSTILE);

        visit("bucket/shown");
        for (String part : (HOSTILE + FOREIGN).split("(?<=/)", -1)) {
            BROWSER.click(part);
        }
        BROWSER.expect("dialog", HOSTILE + FOREIGN, "text");
        BROWSER.click("Close");
        BROWSER.click("Undelivered events");
        BROWSER.expect(".panel", "No undelivered events");

        BROWSER.open(SERVER.endpoint() + "/_khlong/#/table/shown?region=us-east-1&account=000000000000");
        BROWSER.expect(".panel", HOSTILE);
    }

    @Test
    void aFifoQueueIsCreatedUsedAndDeleted() {
        visit("");
        BROWSER.click("New queue");
        BROWSER.fill("dialog [name=name]", HOSTILE);
        BROWSER.click("Create");
        BROWSER.expect("dialog [role=alert]", "alphanumeric");
        BROWSER.clickOn("dialog [name=fifo]");
        BROWSER.clickOn("dialog [name=byContent]");
        BROWSER.submit("name", "jobs");
        for (String body : List.of(HOSTILE + FOREIGN, "{\"id\":12345678901234567890}")) {
            BROWSER.click("Send");
            BROWSER.submit("body", body, "attributes", "note=" + HOSTILE, "group", "<b>g</b>");
        }
        BROWSER.expect(".row pre", HOSTILE + FOREIGN, "\"id\": 12345678901234567890");
        BROWSER.expect(".row .facts", HOSTILE);

        BROWSER.click("Groups");
        BROWSER.click("Receive");
        BROWSER.submit();
        BROWSER.expect("dialog pre", HOSTILE + FOREIGN);
        BROWSER.expect("tbody", "<b>g</b>", "Blocked", "In flight, after 1 receive");
        BROWSER.click("Delete");
        BROWSER.expect("tbody", "Free");
        BROWSER.click("Close");

        BROWSER.click("Configure");
        BROWSER.submit("VisibilityTimeout", "77");
        BROWSER.click("Purge");
        BROWSER.submit();
        BROWSER.expect(".ledger", "2 sent", "1 deleted", "1 purged");
        BROWSER.click("Settings");
        BROWSER.expect(".settings", "VisibilityTimeout77");
        BROWSER.click("Delete");
        BROWSER.submit();
        BROWSER.expect("main", "No queues yet");
        assertThat(aws.sqs.listQueues().queueUrls()).isEmpty();
    }

    @Test
    void aQueueThatIsSetAsideIsNamedAndCanBeDeleted() {
        aws.queue("broken");
        aws.queue("healthy");
        BROWSER.open("about:blank");
        SERVER.restartWithDamaged(List.of(new Address("queue", aws.account, Clients.REGION, "broken")));

        visit("");
        BROWSER.expect("main", "healthy");
        BROWSER.expect(".set-aside", "broken", "cannot be read");
        BROWSER.click("Delete");
        BROWSER.submit();

        Await.until("it has gone", () -> BROWSER.count(".set-aside") == 0);
    }

    @Test
    void aDeadLetterIsFollowedOnTheMapAndRedriven() {
        aws.queue("dead");
        String work = aws.queue(
                "work",
                Map.of(
                        "VisibilityTimeout",
                        "0",
                        "RedrivePolicy",
                        "{\"maxReceiveCount\":1,\"deadLetterTargetArn\":\"" + aws.arn("sqs", "dead") + "\"}"));
        aws.send(work, "poison");
        aws.receive(work, 1);
        aws.receive(work, 1);

        visit("");
        BROWSER.expect(".edge.dead_letter", "after 1 receive");
        BROWSER.expect(".depth.dead", "1");
        BROWSER.click("dead");
        BROWSER.click("poison");
        BROWSER.expect(".row[open] .facts", "Dead letter ofwork");
        BROWSER.click("Redrive");
        BROWSER.submit();

        BROWSER.expect(".row[open] summary", "Gone");
        assertThat(aws.receive(work, 1)).extracting(Message::body).containsExactly("poison");
    }

    @Test
    void aPublishIsExplainedAndItsMailIsInTheOutbox() {
        aws.queue("picky");
        visit("topic");
        BROWSER.click("New topic");
        BROWSER.submit("name", "news");
        BROWSER.click("Subscribe");
        BROWSER.submit("endpoint", "picky", "filter", "{\"kind\":[\"<i>wanted</i>\"]}");
        BROWSER.click("Subscribe");
        BROWSER.submit("protocol", "email", "endpoint", "reader@example.com");
        eventually(() -> assertThat(RawHttp.get(SERVER.endpoint() + "/_khlong/sns/outbox?account=" + aws.account)
                        .body())
                .contains("token"));
        BROWSER.click("Outbox");
        BROWSER.click("reader@example.com");
        BROWSER.click("Confirm");
        BROWSER.expect("#notices", "confirmed");

        visit("topic/news");
        BROWSER.click("Publish");
        BROWSER.submit("body", HOSTILE + FOREIGN, "subject", HOSTILE, "attributes", "kind=" + HOSTILE);
        BROWSER.expect(
                ".verdicts",
                "Filtered out",
                "kind is \"" + HOSTILE + "\", which does not match [\"<i>wanted</i>\"]",
                "It is in the outbox.");
        BROWSER.click("Subscriptions");
        BROWSER.expect("tbody", "<i>wanted</i>");
        BROWSER.click("Outbox");
        BROWSER.expect(".row summary", HOSTILE);
        BROWSER.expect(".row pre", HOSTILE + FOREIGN);
    }

    @Test
    void shardsShowTheirLineageAndBuffersTheirRecords() {
        aws.stream("clicks", 1);
        aws.kinesis.splitShard(split ->
                split.streamName("clicks").shardToSplit("shardId-000000000000").newStartingHashKey("100"));
        aws.kinesis.putRecord(
                put -> put.streamName("clicks").partitionKey(HOSTILE).data(SdkBytes.fromByteArray(new byte[] {-1, 0})));
        visit("stream/clicks");
        BROWSER.expect("tbody", "split from 0", "closed");
        BROWSER.click("Put a record");
        BROWSER.submit("body", FOREIGN, "key", "k");
        BROWSER.clickOn("tr[data-key=shardId-000000000002] button:last-child");
        BROWSER.expect("dialog", FOREIGN, "2 B of binary data", "/wA=", HOSTILE);

        visit("firehose");
        BROWSER.click("New Firehose");
        BROWSER.submit("name", "lake", "bucket", "archive");
        BROWSER.click("Put a record");
        BROWSER.submit("body", HOSTILE);
        BROWSER.expect("tbody", "Filling for another 60 s");
        BROWSER.click("Peek");
        BROWSER.expect("dialog pre", HOSTILE);
    }

    @Test
    void manyQueuesAreSearchedRatherThanAllDrawn() {
        IntStream.range(0, 230).parallel().forEach(n -> aws.queue("tenant-" + n));
        aws.send(aws.queue("zz-busy"), "waiting");

        visit("");
        BROWSER.expect("main", "231 queues", "zz-busy", "230 queues");
        assertThat(BROWSER.count(".node")).isLessThan(100);
        BROWSER.click("Queues");
        BROWSER.expect("main", "200 of 231", "zz-busy");
        BROWSER.fill("input[type=search]", "TENANT-99");
        BROWSER.expect("main", "1 of 231", "tenant-99");
    }

    @Test
    void anEmptyRegionPointsToOneThatHasResources() {
        SERVER.client(SqsClient.builder(), aws.account, "ap-southeast-7")
                .createQueue(queue -> queue.queueName("elsewhere"));

        visit("queue/" + URLEncoder.encode(HOSTILE, UTF_8).replace("+", "%20"));
        BROWSER.expect("h1", HOSTILE);
        BROWSER.expect("main", "does not exist");
        BROWSER.click("Map");
        BROWSER.expect("main", "Nothing flows here yet", "There are resources in");
        BROWSER.clickOn("option[data-key='" + aws.account + " ap-southeast-7']");

        BROWSER.expect(".map", "elsewhere");
    }

    @Test
    void withKeysThePageSignsInOnceAndActsAsThatKey() {
        BROWSER.open("http://" + Keys.OWNER + ":" + Keys.SECRET + "@"
                + GUARDED.endpoint().getAuthority() + "/_khlong/");
        BROWSER.click("New queue");
        BROWSER.submit("name", "mine");

        BROWSER.expect(".arn", Keys.OWNERS_ACCOUNT + ":mine");
    }

    private void visit(String place) {
        BROWSER.open(SERVER.endpoint() + "/_khlong/#/" + place + "?region=us-east-1&account=" + aws.account);
    }
}
