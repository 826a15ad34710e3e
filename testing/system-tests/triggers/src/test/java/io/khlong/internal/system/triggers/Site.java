package io.khlong.internal.system.triggers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.outbound.OutboundOptions;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.StandIn;
import io.khlong.internal.system.support.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.lambda.LambdaClient;
import software.amazon.awssdk.services.lambda.model.CreateEventSourceMappingRequest;
import software.amazon.awssdk.services.lambda.model.CreateEventSourceMappingResponse;
import software.amazon.awssdk.services.lambda.model.Filter;
import software.amazon.awssdk.services.lambda.model.FilterCriteria;
import software.amazon.awssdk.services.lambda.model.UpdateEventSourceMappingRequest;
import software.amazon.awssdk.services.sqs.SqsClient;
import tools.jackson.databind.JsonNode;

/** A test's own function, with clients for the server whose triggers call it. */
final class Site {
    static final StandIn.Reply OK = new StandIn.Reply(200, "null");
    static final StandIn.Reply ERROR =
            new StandIn.Reply(200, "{\"errorMessage\":\"boom\"}", Map.of("X-Amz-Function-Error", "Unhandled"));

    /** One stand-in plays Lambda for all tests, and passes each call to the function that it names. */
    private static final Map<String, Site> BY_FUNCTION = new ConcurrentHashMap<>();

    private static final StandIn LAMBDA = new StandIn(
            request -> BY_FUNCTION.get(request.target().split("/", -1)[3]).answer(request));

    final String name = TestServer.uniqueName();
    final LambdaClient lambda;
    final SqsClient sqs;
    final KinesisClient kinesis;
    final List<StandIn.Request> calls = new CopyOnWriteArrayList<>();
    volatile Function<JsonNode, StandIn.Reply> function = records -> OK;
    String uuid = "";

    private final TestServer server;

    Site(TestServer server) {
        this.server = server;
        lambda = server.client(LambdaClient.builder());
        sqs = server.client(SqsClient.builder());
        kinesis = server.client(KinesisClient.builder());
        BY_FUNCTION.put(name, this);
    }

    static ServerOptions.Builder withLambda(ServerOptions.Builder options) {
        return options.outbound(OutboundOptions.DEFAULTS.withLambdaEndpoint(LAMBDA.url()));
    }

    private StandIn.Reply answer(StandIn.Request request) {
        StandIn.Reply reply = function.apply(request.json().path("Records"));
        calls.add(request);
        return reply;
    }

    static FilterCriteria filters(String... patterns) {
        return FilterCriteria.builder()
                .filters(Stream.of(patterns)
                        .map(pattern -> Filter.builder().pattern(pattern).build())
                        .toList())
                .build();
    }

    static StandIn.Reply failing(String... ids) {
        return new StandIn.Reply(
                200,
                Stream.of(ids)
                        .map(id -> "{\"itemIdentifier\":\"" + id + "\"}")
                        .collect(Collectors.joining(",", "{\"batchItemFailures\":[", "]}")));
    }

    /** Returns its ARN. */
    String queue(String suffix, Map<String, String> attributes) {
        sqs.createQueue(queue -> queue.queueName(name + suffix).attributesWithStrings(attributes));
        return "arn:aws:sqs:us-east-1:000000000000:" + name + suffix;
    }

    String queue() {
        return queue("", Map.of());
    }

    String urlOf(String queueArn) {
        return server.endpoint() + "/000000000000/" + queueArn.substring(queueArn.lastIndexOf(':') + 1);
    }

    void send(String queueArn, String... bodies) {
        for (String body : bodies) {
            sqs.sendMessage(message -> message.queueUrl(urlOf(queueArn)).messageBody(body));
        }
    }

    List<String> awaitMessages(String queueArn) {
        return sqs
                .receiveMessage(receive -> receive.queueUrl(urlOf(queueArn))
                        .maxNumberOfMessages(10)
                        .waitTimeSeconds(10))
                .messages()
                .stream()
                .map(message -> message.body())
                .toList();
    }

    /** Returns its ARN. */
    String stream(int shards) {
        kinesis.createStream(stream -> stream.streamName(name).shardCount(shards));
        return "arn:aws:kinesis:us-east-1:000000000000:stream/" + name;
    }

    /** A record's key is its first letter. Returns the sequence numbers. */
    List<String> put(String... data) {
        return kinesis
                .putRecords(put -> put.streamName(name)
                        .records(Stream.of(data)
                                .map(each -> PutRecordsRequestEntry.builder()
                                        .partitionKey(each.substring(0, 1))
                                        .data(SdkBytes.fromUtf8String(each))
                                        .build())
                                .toList()))
                .records()
                .stream()
                .map(result -> result.sequenceNumber())
                .toList();
    }

    CreateEventSourceMappingResponse trigger(
            String sourceArn, Consumer<CreateEventSourceMappingRequest.Builder> settings) {
        CreateEventSourceMappingResponse created = lambda.createEventSourceMapping(request -> {
            request.eventSourceArn(sourceArn)
                    .functionName(name)
                    .startingPosition(sourceArn.contains(":kinesis:") ? "TRIM_HORIZON" : null);
            settings.accept(request);
        });
        uuid = created.uuid();
        return created;
    }

    void update(Consumer<UpdateEventSourceMappingRequest.Builder> changes) {
        lambda.updateEventSourceMapping(request -> changes.accept(request.uuid(uuid)));
    }

    String lastResult() {
        return lambda.getEventSourceMapping(request -> request.uuid(uuid)).lastProcessingResult();
    }

    static List<String> payloadsOf(JsonNode records) {
        return records.valueStream()
                .map(record -> record.has("body")
                        ? record.path("body").stringValue()
                        : new String(
                                Base64.getDecoder()
                                        .decode(record.at("/kinesis/data").stringValue()),
                                UTF_8))
                .toList();
    }

    List<List<String>> batches() {
        return calls.stream()
                .map(call -> payloadsOf(call.json().path("Records")))
                .toList();
    }

    List<String> payloads() {
        return batches().stream().flatMap(List::stream).toList();
    }

    void awaitCalls(int count) {
        Await.until(count + " calls", () -> calls.size() >= count);
    }

    /** Moves the clock past pauses until there have been this many calls. */
    void retryUntilCalls(int count) {
        Await.until(count + " calls", () -> {
            server.advance(Duration.ofSeconds(2));
            return calls.size() >= count;
        });
    }

    String get(String path) {
        try (InputStream in = URI.create(server.endpoint() + path).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    JsonNode status() {
        return RawAws.JSON
                .readTree(get("/_khlong/console/api/trigger?name=" + uuid))
                .path("status");
    }

    JsonNode skipped() {
        return RawAws.JSON
                .readTree(get("/_khlong/console/api/trigger/skipped?name=" + uuid))
                .path("ranges");
    }

    /** Waits until no batch is open, and this many records are left. */
    void awaitLag(long records) {
        Await.answer(
                "a lag of " + records,
                this::status,
                status -> status.path("lagRecords").longValue() == records
                        && status.path("openBatches").longValue() == 0);
    }
}
