package io.khlong.internal.system.console;

import static io.khlong.internal.system.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.kinesis.model.Shard;

class StreamPageTest extends ServicePages {
    @Test
    void aChosenShardIsSplitAndMergedByKeyboard() {
        aws.stream("clicks", 1);
        visit("stream/clicks");
        press("Split");
        BROWSER.attempt("key", "0");
        BROWSER.expectAlert("from 1 to");
        BROWSER.submit("key", "1000");
        BROWSER.expectNotice("now has 2 open shards");
        assertThat(shards().get(2).hashKeyRange().startingHashKey()).isEqualTo("1000");

        press("Merge");
        BROWSER.expect("dialog", "With its neighbour");
        press("Merge");
        BROWSER.expect("tbody tr:first-child", "shardId-000000000003", "merged from");
    }

    @Test
    void afterManyReshardsOpenShardsComeFirstUnderOneLineage() {
        aws.stream("clicks", 30);
        for (int count : List.of(60, 30, 60, 30)) {
            aws.kinesis.updateShardCount(update ->
                    update.streamName("clicks").targetShardCount(count).scalingType("UNIFORM_SCALING"));
        }
        visit("stream/clicks");
        BROWSER.expect(".footnote", "1 to 50 of", "the 30 open");
        assertThat(BROWSER.textOf("tbody tr:nth-child(-n+30)")).doesNotContain("closed");
        assertThat(BROWSER.count(".lineage .open")).isEqualTo(30);
        String lineage = BROWSER.textOf(".lineage");

        BROWSER.click("Next");
        BROWSER.expect(".footnote", "51 to 100 of");
        assertThat(BROWSER.textOf(".lineage")).isEqualTo(lineage);
        assertThat(BROWSER.count(".lineage .open")).isEqualTo(30);
    }

    @Test
    void aBinaryRecordIsPutAndItsReaderIsShownBehind() {
        aws.stream("clicks", 1);
        visit("stream/clicks");
        press("Put a record");
        BROWSER.attempt("form", "hex", "body", "f", "key", "k");
        BROWSER.expectAlert("pairs");
        BROWSER.submit("body", "ff 00");
        BROWSER.click("Put a record");
        BROWSER.submit("form", "base64", "body", "/wE=", "key", "k");
        BROWSER.click("Put a record");
        choose("file", "record.bin", "[255, 2]");
        BROWSER.submit("form", "file", "key", "k");

        String start = aws.kinesis
                .getShardIterator(get -> get.streamName("clicks")
                        .shardId(shards().get(0).shardId())
                        .shardIteratorType("TRIM_HORIZON"))
                .shardIterator();
        assertThat(aws.kinesis.getRecords(get -> get.shardIterator(start)).records())
                .extracting(record -> record.data().asByteArray())
                .containsExactly(new byte[] {-1, 0}, new byte[] {-1, 1}, new byte[] {-1, 2});
        aws.putRecord("clicks", "k", "unread");
        press("Readers");
        BROWSER.expect("tbody", "Polling", "127.0.0.1");
        assertThat(BROWSER.textOf("td:nth-child(4)")).isEqualTo("1");
    }

    @Test
    void settingsKeepOthersChangesAndWarnBeforeRecordsAreDeleted() {
        aws.stream("clicks", 1);
        visit("stream/clicks");
        press("Configure");
        BROWSER.expect("dialog", "Keep records for");
        aws.kinesis.increaseStreamRetentionPeriod(
                raise -> raise.streamName("clicks").retentionPeriodHours(100));
        BROWSER.submit("size", "2048", "mode", "ON_DEMAND", "tags", "{\"team\": \"web\"}");
        assertThat(aws.kinesis
                        .listTagsForStream(list -> list.streamName("clicks"))
                        .toString())
                .contains("Key=team, Value=web");
        assertThat(summary()).contains("RetentionPeriodHours=100", "MaxRecordSizeInKiB=2048", "ON_DEMAND");
        eventually(() -> assertThat(BROWSER.textOf("main button")).doesNotContain("Reshard", "Split"));

        BROWSER.click("Configure");
        BROWSER.attempt("hours", "48");
        BROWSER.expectAlert("from 100 to 48 hours");
        assertThat(summary()).contains("RetentionPeriodHours=100");
        BROWSER.submit();
        assertThat(summary()).contains("RetentionPeriodHours=48");
    }

    @Test
    void aKinesisQueueHasAPageAndALateAcknowledgementIsNotCalledDone() {
        aws.kinesis.createStream(stream -> stream.streamName("clicks"));
        aws.putRecord("clicks", "k", HOSTILE);
        visit("streamqueue");
        press("New Kinesis queue");
        BROWSER.submit("stream", "clicks", "name", "workers", "start", "TRIM_HORIZON");
        press("Configure");
        BROWSER.submit("receives", "");
        BROWSER.expect(".tiles", "none are made");

        press("Delete");
        BROWSER.expect("dialog .warning", "It has yet to deliver 1 record.");
        press("Cancel");
        press("Receive");
        BROWSER.expect("dialog pre", HOSTILE);
        SERVER.advance(Duration.ofSeconds(31));
        press("Acknowledge");
        BROWSER.expect("dialog", "came late");

        visit("");
        BROWSER.expect("a.node", "clicks/workers");
        assertThat(BROWSER.count(".edge")).isOne();
    }

    @Test
    void aTriggerIsCreatedConfiguredAndDisabled() {
        String queue = aws.queue("orders");
        visit("trigger");
        press("New trigger");
        BROWSER.submit("source", "orders", "FunctionName", "ship");
        BROWSER.expect("h1", "orders to ship");
        aws.send(queue, "parcel");
        eventually(() ->
                assertThat(OUTSIDE.requests).anyMatch(request -> request.text().contains("parcel")));

        press("Configure");
        BROWSER.attempt("BatchSize", "5", "FilterCriteria", "{\"body\": [\"wanted\"]}");
        BROWSER.expectAlert("is deleted from the queue");
        BROWSER.submit();
        press("Disable");
        BROWSER.submit();
        press("Settings");
        BROWSER.expect(".settings", "BatchSize5", "wanted", "StateDisabled");
        BROWSER.expect("header", "Enable");

        aws.stream("clicks", 1);
        visit("trigger");
        BROWSER.click("New trigger");
        BROWSER.submit(
                "kind",
                "stream",
                "source",
                "clicks",
                "FunctionName",
                "count",
                "MaximumRetryAttempts",
                "0",
                "DestinationConfig",
                aws.arn("sqs", "orders"));
        BROWSER.click("Settings");
        BROWSER.expect(".settings", "MaximumRetryAttempts0", "MaximumRecordAgeInSeconds-1");
        visit("?search=TO+COUNT");
        BROWSER.expect(".map", "clicks to count", "orders", "Lambda");
    }

    private List<Shard> shards() {
        return aws.kinesis.listShards(list -> list.streamName("clicks")).shards();
    }

    private String summary() {
        return aws.kinesis
                .describeStreamSummary(describe -> describe.streamName("clicks"))
                .toString();
    }
}
