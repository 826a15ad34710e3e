package io.khlong.internal.system.console;

import static io.khlong.internal.system.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.StandIn;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.firehose.model.DestinationDescription;
import software.amazon.awssdk.services.firehose.model.Processor;
import software.amazon.awssdk.services.firehose.model.ProcessorType;
import tools.jackson.databind.JsonNode;

class FirehosePageTest extends ServicePages {
    @Test
    void aBrokenRuleIsToldByTheLabelOfItsField() {
        visit("firehose");
        BROWSER.click("New Firehose");
        BROWSER.attempt("name", "lake", "bucket", HOSTILE);
        BROWSER.expectAlert("Bucket must match");
        BROWSER.attempt("name", "no spaces", "bucket", "archive");
        BROWSER.expectAlert("Name must match");
        BROWSER.click("Cancel");
    }

    @Test
    void recordsInTheErrorOutputAreCountedExplainedAndLinkedAlsoAfterARestart() {
        firehose(
                "logs",
                "no-such-bucket",
                s3 -> s3.compressionFormat("GZIP")
                        .processingConfiguration(processing -> processing
                                .enabled(true)
                                .processors(Processor.builder()
                                        .type(ProcessorType.DECOMPRESSION)
                                        .build())));
        aws.putToFirehose("logs", HOSTILE);
        JsonNode object = awaitHistory("logs", "errorOutput", 1).path(0).path("object");
        visit("");
        BROWSER.expect(".node.troubled", "logs", "1 to error output");

        SERVER.restart();
        visit("firehose/logs?tab=failures");
        BROWSER.expect(".warning", "1 record has gone to the error output", "Decompression");
        BROWSER.expect(".panel", "1 record went to the error output", "decompression-failed");
        press("no-such-bucket/" + object.path("key").asString());
        BROWSER.expect("dialog", "in the data folder", "unpacked from GZIP", "rawData");
        BROWSER.expect("dialog tbody", HOSTILE);
    }

    @Test
    void recordsThatDoNotFitParquetAreNotCountedAsDelivered() {
        String bucket = newBucket();
        visit("firehose");
        BROWSER.click("New Firehose");
        BROWSER.clickOn("dialog [name=more]");
        BROWSER.submit(
                "name",
                "orders",
                "bucket",
                bucket,
                "seconds",
                "0",
                "mebibytes",
                "64",
                "format",
                "ParquetSerDe",
                "schema",
                "shop.orders");
        aws.putToFirehose("orders", "not JSON");
        awaitHistory("orders", "errorOutput", 1);

        assertThat(aws.console("firehose?name=orders")
                        .at("/node/numbers/delivered")
                        .asLong())
                .isZero();
        visit("firehose/orders?tab=failures");
        BROWSER.expect(".panel", "1 record went", "DataFormatConversion", "format-conversion-failed");

        aws.putToFirehose("orders", "{\"id\": 1}");
        awaitHistory("orders", "deliveries", 1);
        assertThat(aws.console("firehose?name=orders").at("/node/trouble").isNull())
                .isTrue();
    }

    @Test
    void aDeliveryIsPreviewedInEachCompressionAndFoundInItsBucket() {
        String bucket = newBucket();
        String text = (HOSTILE + " คลอง\n").repeat(50);
        for (String format : List.of("UNCOMPRESSED", "GZIP", "ZIP", "HADOOP_SNAPPY", "Snappy")) {
            firehose(format, bucket, s3 -> s3.compressionFormat(format));
            aws.putToFirehose(format, text);
            awaitHistory(format, "deliveries", 1);
            visit("firehose/" + format + "?tab=deliveries");
            BROWSER.clickOn(".object button");
            BROWSER.expect("dialog .caption", "All ");
            assertThat(BROWSER.textOf("dialog pre")).as(format).isEqualTo(text);
        }
        BROWSER.click("Show in the bucket");
        BROWSER.expect("tbody", "Snappy-1-", "Download");
        assertThat(BROWSER.count("tbody tr")).isOne();
    }

    @Test
    void onlyAFirehosesOwnFilesAreServedFromTheFolder() throws IOException {
        String text = "0123456789".repeat(20_000);
        firehose("own", "files", s3 -> {});
        firehose("other", "files", s3 -> {});
        aws.putToFirehose("own", text);
        String key = awaitHistory("own", "deliveries", 1).at("/0/object/key").asString();

        assertThat(file("own", key).body()).isEqualTo(text);
        assertThat(file("own", key + "&limit=4").body()).isEqualTo("0123");
        assertThat(file("other", key).statusCode()).isEqualTo(404);
        assertThat(file("own", "../../store/CURRENT").statusCode()).isEqualTo(404);
        Path written = SERVER.bucket("files").resolve(key);
        Files.createSymbolicLink(
                written, Files.move(written, SERVER.dataFolder().resolve("elsewhere")));
        assertThat(file("own", key).statusCode()).isEqualTo(404);
    }

    @Test
    void deletingASourceWarnsAndItsFirehoseSaysThatItIsGone() {
        aws.stream("clicks", 1);
        firehoseReading("lake", "clicks");
        visit("stream/clicks");
        press("Delete");
        BROWSER.expect("dialog .warning", "These Firehoses read it", "lake");
        BROWSER.submit();
        eventually(() -> {
            SERVER.advance(Duration.ofSeconds(1));
            assertThat(aws.console("firehose?name=lake").at("/node/trouble").isNull())
                    .isFalse();
        });

        visit("firehose/lake?tab=failures");
        BROWSER.expect(".warning", "stream/clicks, has been deleted");
        BROWSER.expect(".panel", "has been deleted");
        assertThat(BROWSER.textOf("main")).contains("Configure").doesNotContain("Put a record", "No failures");
    }

    @Test
    void configureSendsOnlyWhatChangedAndCanChangeTheDestination() {
        firehose("lake", "archive", s3 -> s3.prefix("old/").errorOutputPrefix("bad/"));
        visit("firehose/lake");
        press("Configure");
        BROWSER.expect("dialog", "Prefix");
        aws.firehose.updateDestination(update -> update.deliveryStreamName("lake")
                .currentDeliveryStreamVersionId("1")
                .destinationId("destinationId-000000000001")
                .extendedS3DestinationUpdate(s3 -> s3.prefix("theirs/")
                        .bufferingHints(hints -> hints.sizeInMBs(7).intervalInSeconds(0))));
        BROWSER.submit("seconds", "30", "errorPrefix", "", "lambda", "tidy");

        var saved = destinationOf("lake").extendedS3DestinationDescription();
        assertThat(saved.prefix()).isEqualTo("theirs/");
        assertThat(saved.errorOutputPrefix()).isEmpty();
        assertThat(saved.bufferingHints().sizeInMBs()).isEqualTo(7);
        assertThat(saved.bufferingHints().intervalInSeconds()).isEqualTo(30);
        assertThat(saved.processingConfiguration().toString()).contains("function:tidy");

        BROWSER.click("Configure");
        BROWSER.attempt("destination", "HttpEndpoint", "url", OUTSIDE.url() + "/in", "accessKey", "hidden");
        BROWSER.expectAlert("settings are dropped");
        BROWSER.submit();
        assertThat(destinationOf("lake")
                        .httpEndpointDestinationDescription()
                        .endpointConfiguration()
                        .url())
                .endsWith("/in");
        assertThat(BROWSER.textOf("body")).doesNotContain("hidden");
    }

    @Test
    void theFormMakesAndEditsEveryKindOfDestination() {
        String url = OUTSIDE.url().toString();
        Map.of(
                        "HttpEndpoint", List.of("url", url),
                        "Amazonopensearchservice", List.of("url", url, "index", "logs"),
                        "AmazonOpenSearchServerless", List.of("url", url, "index", "logs"),
                        "Elasticsearch", List.of("url", url, "index", "logs"),
                        "Splunk", List.of("url", url, "token", "t"),
                        "Redshift",
                                List.of(
                                        "url",
                                        "jdbc:redshift://" + OUTSIDE.url().getAuthority() + "/db",
                                        "user",
                                        "u",
                                        "password",
                                        "secret",
                                        "copyTable",
                                        "t"))
                .forEach((kind, own) -> {
                    visit("firehose");
                    BROWSER.click("New Firehose");
                    BROWSER.submit(Stream.concat(
                                    Stream.of("name", kind, "destination", kind, "bucket", "errors"), own.stream())
                            .toArray(String[]::new));
                    BROWSER.click("Configure");
                    BROWSER.submit("seconds", "17", "prefix", "edited/");
                    assertThat(destinationOf(kind).toString())
                            .contains(kind + "DestinationDescription=", "IntervalInSeconds=17", "Prefix=edited/");
                });
    }

    @Test
    void theFormMakesAPartitionedFirehoseWithABackup() {
        visit("firehose");
        BROWSER.click("New Firehose");
        BROWSER.clickOn("dialog [name=more]");
        BROWSER.clickOn("dialog [name=newline]");
        BROWSER.submit(
                "name",
                "lake",
                "bucket",
                "archive",
                "seconds",
                "0",
                "prefix",
                "!{partitionKeyFromQuery:shop}/",
                "errorPrefix",
                "bad/",
                "query",
                "{shop: .shop}",
                "backupBucket",
                "copies");
        aws.putToFirehose("lake", "{\"shop\": \"north\"}");
        assertThat(awaitHistory("lake", "deliveries", 1).at("/0/object/key").asString())
                .startsWith("north/");

        BROWSER.click("Configure");
        BROWSER.attempt("backupBucket", "");
        BROWSER.expectAlert("cannot be turned off");
        BROWSER.submit("backupBucket", "moved", "query", "{shop: .name}");
        assertThat(destinationOf("lake").extendedS3DestinationDescription().toString())
                .contains(":::moved", "{shop: .name}", "AppendDelimiterToRecord");
    }

    @Test
    void recordsThatAnEndpointNeverTookShowItsAnswer() {
        try (StandIn endpoint = new StandIn(request -> new StandIn.Reply(500, "{}"))) {
            visit("firehose");
            BROWSER.click("New Firehose");
            BROWSER.clickOn("dialog [name=more]");
            BROWSER.submit(
                    "name",
                    "hook",
                    "destination",
                    "HttpEndpoint",
                    "url",
                    endpoint.url().toString(),
                    "bucket",
                    "errors",
                    "seconds",
                    "0",
                    "retry",
                    "0");
            aws.putToFirehose("hook", "refused");
            awaitHistory("hook", "errorOutput", 1);

            visit("firehose/hook?tab=failures");
            BROWSER.expect(
                    ".panel", "1 record went to the error output", "500", "http-endpoint-failed", "Failed attempt of");
            BROWSER.click("Deliveries");
            BROWSER.expect(".panel", "No deliveries");
        }
    }

    private DestinationDescription destinationOf(String name) {
        return aws.firehose
                .describeDeliveryStream(describe -> describe.deliveryStreamName(name))
                .deliveryStreamDescription()
                .destinations()
                .get(0);
    }

    private JsonNode awaitHistory(String name, String list, int size) {
        eventually(() -> assertThat(aws.console("firehose/history?name=" + name).path(list))
                .hasSize(size));
        return aws.console("firehose/history?name=" + name).path(list);
    }

    private HttpResponse<String> file(String firehose, String key) {
        return RawHttp.get(aws.consoleUrl("firehose/file?bucket=files&name=" + firehose + "&key=" + key));
    }
}
