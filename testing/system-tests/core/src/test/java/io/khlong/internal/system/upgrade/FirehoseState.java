package io.khlong.internal.system.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.Folders;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** It is written while the HTTP endpoint is down. */
final class FirehoseState implements KeptState {
    private static final String SLOWLY = "'BufferingHints': {'SizeInMBs': 64, 'IntervalInSeconds': 900}";

    @Override
    public void write(Site site) {
        site.destinations().setDown(true);
        create(site, "retried", site.destinations().firehoseEndpoint("down", (text, id) -> {}));
        put(site, "retried", "failing");
        // Until the pause between attempts is two minutes.
        for (int attempt = 0; attempt < 9; attempt++) {
            Await.pause(Duration.ofMillis(500));
            site.advance(Duration.ofSeconds(140));
        }
        put(site, "retried", "behind");
    }

    @Override
    public void writeFleeting(Site site) {
        create(
                site,
                "buffered",
                "'Tags': [{'Key': 'team', 'Value': 'orders'}], "
                        + toBucket(
                                "buffered",
                                "'S3BackupMode': 'Enabled', 'S3BackupConfiguration': {" + bucket("backup") + "}"));
        site.aws().firehose("StartDeliveryStreamEncryption", "{'DeliveryStreamName': 'buffered'}");
        put(site, "buffered", "one;");
        put(site, "buffered", "two;");

        create(site, "partitioned", toBucket("partitioned", """
                'Prefix': '!{partitionKeyFromQuery:shop}/', 'ErrorOutputPrefix': 'errors/', 'DynamicPartitioningConfiguration': {'Enabled': true},
                'ProcessingConfiguration': {'Enabled': true, 'Processors': [{'Type': 'MetadataExtraction', 'Parameters': [
                  {'ParameterName': 'MetadataExtractionQuery', 'ParameterValue': '{shop: .shop}'},
                  {'ParameterName': 'JsonParsingEngine', 'ParameterValue': 'JQ-1.6'}]}]}"""));
        put(site, "partitioned", "{\"shop\": \"north\"}");
        put(site, "partitioned", "not json");

        create(
                site,
                "sourced",
                "'DeliveryStreamType': 'KinesisStreamAsSource', 'KinesisStreamSourceConfiguration': {'KinesisStreamARN': '%s', 'RoleARN': '%s'}, %s"
                        .formatted(KinesisState.ARN, Site.ROLE, toBucket("sourced", "'Prefix': 'clicks/'")));
    }

    @Override
    public void check(Site site) {
        RawAws aws = site.aws();
        assertThat(aws.firehose("ListDeliveryStreams", "{}").path("DeliveryStreamNames"))
                .map(JsonNode::asString)
                .containsExactly("buffered", "partitioned", "retried", "sourced");
        assertThat(aws.firehose("ListTagsForDeliveryStream", "{'DeliveryStreamName': 'buffered'}")
                        .at("/Tags/0/Value")
                        .asString())
                .isEqualTo("orders");
        assertThat(aws.firehose("DescribeDeliveryStream", "{'DeliveryStreamName': 'buffered'}")
                        .at("/DeliveryStreamDescription/DeliveryStreamEncryptionConfiguration/Status")
                        .asString())
                .isEqualTo("ENABLED");
        put(site, "buffered", "three;");

        // Before its retry is due, since the writer's endpoint is gone.
        List<String> delivered = Collections.synchronizedList(new ArrayList<>());
        String update = site.destinations()
                .firehoseEndpoint("up", (text, id) -> delivered.add(text))
                .replace("DestinationConfiguration", "DestinationUpdate")
                .replace("S3Configuration", "S3Update");
        aws.firehose(
                "UpdateDestination",
                "{'DeliveryStreamName': 'retried', 'CurrentDeliveryStreamVersionId': '1', 'DestinationId': 'destinationId-000000000001', %s}",
                update);
        Await.until("the failed batch is delivered", () -> delivered.size() >= 2);
        assertThat(delivered).containsExactly("failing", "behind");
    }

    @Override
    public void checkLater(Site site) {
        assertThat(objects(site, "buffered", "three;")).isEqualTo("one;two;three;");
        assertThat(objects(site, "backup", "three;")).isEqualTo("one;two;three;");
        assertThat(objects(site, "partitioned/north", "north")).isEqualTo("{\"shop\": \"north\"}");
        assertThat(objects(site, "partitioned/errors", "rawData")).contains(RawAws.base64("not json"));
        assertThat(objects(site, "sourced", "new")).isEqualTo("latestnew");
    }

    /** Waits for a text, and returns all that is in the folder. */
    private static String objects(Site site, String folder, String awaited) {
        Path path = site.data().resolve("buckets").resolve(folder);
        return Await.answer(
                folder + " gets " + awaited,
                () -> String.join("", site.onDatabase() ? textsInBucket(site, folder) : Folders.textsUnder(path)),
                text -> text.contains(awaited));
    }

    /** The folder begins with the bucket's name. */
    private static List<String> textsInBucket(Site site, String folder) {
        String[] names = (folder + "/").split("/", 2);
        String bucket = site.aws().endpoint() + "/" + names[0];
        return Pattern.compile("<Key>(.*?)</Key>")
                .matcher(RawHttp.get(bucket + "?prefix=" + names[1]).body())
                .results()
                .map(key -> RawHttp.get(bucket + "/" + key.group(1)).body())
                .toList();
    }

    private static String toBucket(String name, String more) {
        return "'ExtendedS3DestinationConfiguration': {" + bucket(name) + ", " + more + "}";
    }

    private static String bucket(String name) {
        return "'BucketARN': 'arn:aws:s3:::%s', 'RoleARN': '%s', %s".formatted(name, Site.ROLE, SLOWLY);
    }

    private static void create(Site site, String name, String members) {
        site.aws().firehose("CreateDeliveryStream", "{'DeliveryStreamName': '%s', %s}", name, members);
    }

    private static void put(Site site, String name, String text) {
        site.aws()
                .firehose(
                        "PutRecord",
                        "{'DeliveryStreamName': '%s', 'Record': {'Data': '%s'}}",
                        name,
                        RawAws.base64(text));
    }
}
