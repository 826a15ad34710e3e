package io.khlong.internal.system.firehose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.firehose.FirehoseClient;
import software.amazon.awssdk.services.firehose.model.Record;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One delivery stream under test, with a bucket of the same name. Settings are the API's JSON, in single quotes. */
record Hose(URI endpoint, Path dataFolder, FirehoseClient client, String name) {
    static final String ROLE = "arn:aws:iam::000000000000:role/firehose";
    static final Duration MINUTE = Duration.ofMinutes(1);
    static final JsonMapper JSON = new JsonMapper();

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    static Hose on(TestServer server) {
        return new Hose(
                server.endpoint(),
                server.dataFolder(),
                server.client(FirehoseClient.builder()),
                TestServer.uniqueName());
    }

    /** The members that name the bucket and the role. */
    String bucket() {
        return "'RoleARN': '" + ROLE + "', 'BucketARN': 'arn:aws:s3:::" + name + "'";
    }

    /** An S3 destination that buffers for a minute. */
    String s3(String more) {
        return "'ExtendedS3DestinationConfiguration': {" + bucket()
                + ", 'BufferingHints': {'SizeInMBs': 64, 'IntervalInSeconds': 60}" + (more.isEmpty() ? "" : ", " + more)
                + "}";
    }

    /** Any other destination, with the bucket for its errors. */
    String destination(String kind, String members) {
        return "'" + kind + "DestinationConfiguration': {'RoleARN': '" + ROLE + "', 'S3Configuration': {" + bucket()
                + "}, " + members + "}";
    }

    /** Parameters are given as name, value, name, value. */
    static String processor(String type, String... parameters) {
        ObjectNode processor = JSON.createObjectNode().put("Type", type);
        ArrayNode list = processor.putArray("Parameters");
        for (int i = 0; i < parameters.length; i += 2) {
            list.addObject().put("ParameterName", parameters[i]).put("ParameterValue", parameters[i + 1]);
        }
        return processor.toString();
    }

    static String processors(String... processors) {
        return "'ProcessingConfiguration': {'Enabled': true, 'Processors': [" + String.join(",", processors) + "]}";
    }

    static String partitionedBy(String prefix) {
        return "'DynamicPartitioningConfiguration': {'Enabled': true}, 'Prefix': '" + prefix
                + "', 'ErrorOutputPrefix': 'errors/!{firehose:error-output-type}/'";
    }

    static String conversion(String table, String deserializer, String serializer) {
        return "'DataFormatConversionConfiguration': {'SchemaConfiguration': {'DatabaseName': 'shop', 'TableName': '"
                + table
                + "'}, 'InputFormatConfiguration': {'Deserializer': {" + deserializer
                + "}}, 'OutputFormatConfiguration': {'Serializer': {" + serializer + "}}}";
    }

    HttpResponse<String> call(String operation, String members) {
        return RawHttp.post(
                endpoint.toString(),
                ("{'DeliveryStreamName': '" + name + "', " + members + "}").replace('\'', '"'),
                "X-Amz-Target",
                "Firehose_20150804." + operation,
                "Content-Type",
                "application/x-amz-json-1.1");
    }

    Hose create(String members) {
        HttpResponse<String> response = call("CreateDeliveryStream", members);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return this;
    }

    Hose createS3(String more) {
        return create(s3(more));
    }

    void put(String... records) {
        put(Arrays.stream(records).map(text -> text.getBytes(UTF_8)).toList());
    }

    void put(List<byte[]> records) {
        List<Record> entries = records.stream()
                .map(data -> Record.builder().data(SdkBytes.fromByteArray(data)).build())
                .toList();
        assertThat(client.putRecordBatch(call -> call.deliveryStreamName(name).records(entries))
                        .failedPutCount())
                .isZero();
    }

    void advance(Duration jump) {
        RawHttp.advanceClock(endpoint, jump);
    }

    Path folder() {
        return dataFolder.resolve("buckets").resolve(name);
    }

    /** The keys that start with a prefix, in order. */
    List<String> keys(String prefix) throws IOException {
        if (!Files.exists(folder())) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(folder())) {
            return files.filter(Files::isRegularFile)
                    .map(file -> folder().toUri().relativize(file.toUri()).getPath())
                    .filter(key -> key.startsWith(prefix))
                    .sorted()
                    .toList();
        }
    }

    List<String> awaitKeys(String prefix, int count) throws Exception {
        await(() -> keys(prefix).size() >= count);
        assertThat(keys(prefix)).hasSize(count);
        return keys(prefix);
    }

    Path awaitFile(String prefix) throws Exception {
        return folder().resolve(awaitKeys(prefix, 1).get(0));
    }

    String awaitText(String prefix) throws Exception {
        return Files.readString(awaitFile(prefix));
    }

    /** The entries of the error output below a prefix. */
    List<JsonNode> errors(String prefix) throws IOException {
        List<JsonNode> errors = new ArrayList<>();
        for (String key : keys(prefix)) {
            Files.readAllLines(folder().resolve(key)).forEach(line -> errors.add(JSON.readTree(line)));
        }
        return errors;
    }

    List<JsonNode> awaitErrors(String prefix, int count) throws Exception {
        await(() -> errors(prefix).size() >= count);
        assertThat(errors(prefix)).hasSize(count);
        return errors(prefix);
    }

    /** Lets retries come due, a step at a time. */
    void advanceUntil(Duration step, Callable<Boolean> condition) throws Exception {
        await(() -> {
            boolean met = condition.call();
            if (!met) {
                advance(step);
            }
            return met;
        });
    }

    /** Deliveries are outside calls, which advancing the clock starts but does not wait for. */
    static void await(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.call()) {
            assertThat(deadline - System.nanoTime())
                    .as("time left for the condition")
                    .isPositive();
            Thread.sleep(20);
        }
    }

    static String decoded(JsonNode base64) {
        return new String(Base64.getDecoder().decode(base64.asString()), UTF_8);
    }

    static String rawData(JsonNode error) {
        return decoded(error.path("rawData"));
    }
}
