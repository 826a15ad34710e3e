package io.khlong.internal.system.triggers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.system.support.TestServer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.lambda.LambdaClient;
import software.amazon.awssdk.services.lambda.model.CreateEventSourceMappingRequest;
import software.amazon.awssdk.services.lambda.model.InvalidParameterValueException;
import software.amazon.awssdk.services.lambda.model.ResourceConflictException;
import software.amazon.awssdk.services.lambda.model.ResourceNotFoundException;

class MappingOperationsTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer(Site::withLambda);

    private final Site site = new Site(SERVER);
    private final LambdaClient lambda = site.lambda;

    @Test
    void mappingIsCreatedChangedAndDeleted() {
        var created =
                site.trigger(site.stream(1), settings -> settings.filterCriteria(Site.filters("{\n\"data\":[\"x\"]}")));
        assertThat(created.state()).isEqualTo("Creating");
        assertThat(created.functionArn()).isEqualTo("arn:aws:lambda:us-east-1:000000000000:function:" + site.name);
        assertThat(List.of(
                        created.batchSize(),
                        created.parallelizationFactor(),
                        created.maximumRetryAttempts(),
                        created.maximumRecordAgeInSeconds()))
                .containsExactly(100, 1, -1, -1);

        site.update(changes -> changes.batchSize(7).enabled(false).filterCriteria(none -> {}));
        var found = lambda.getEventSourceMapping(request -> request.uuid(site.uuid));
        assertThat(found.state()).isEqualTo("Disabled");
        assertThat(found.batchSize()).isEqualTo(7);
        assertThat(found.filterCriteria()).isNull();
        assertThat(found.startingPositionAsString()).isEqualTo("TRIM_HORIZON");

        assertThat(lambda.deleteEventSourceMapping(request -> request.uuid(site.uuid))
                        .state())
                .isEqualTo("Deleting");
        assertThatThrownBy(site::lastResult).isInstanceOf(ResourceNotFoundException.class);
    }

    @Test
    void listingIsFilteredAndPaged() {
        String queue = site.queue();
        List<String> uuids = Stream.of("f", "g", "h:live")
                .map(function -> site.trigger(queue, settings -> settings.functionName(function))
                        .uuid())
                .toList();
        site.trigger(site.stream(1), settings -> {});

        var pages = lambda.listEventSourceMappingsPaginator(
                request -> request.eventSourceArn(queue).maxItems(2));
        assertThat(pages).hasSize(2);
        assertThat(pages.eventSourceMappings())
                .extracting(mapping -> mapping.uuid())
                .containsExactlyInAnyOrderElementsOf(uuids);
        assertThat(lambda.listEventSourceMappings(request -> request.functionName(site.name))
                        .eventSourceMappings())
                .extracting(mapping -> mapping.uuid())
                .containsExactly(site.uuid);
    }

    @Test
    void tagsAreKept() {
        String arn = site.trigger(site.queue(), settings -> settings.tags(Map.of("a", "1", "b c", "2")))
                .eventSourceMappingArn();
        lambda.tagResource(request -> request.resource(arn).tags(Map.of("d", "é")));
        lambda.untagResource(request -> request.resource(arn).tagKeys("a", "b c"));

        assertThat(lambda.listTags(request -> request.resource(arn)).tags()).isEqualTo(Map.of("d", "é"));
    }

    @Test
    void sourceIsJoinedToAFunctionOnlyOnce() {
        site.trigger(site.queue(), settings -> {});
        assertThatThrownBy(() -> site.trigger(site.queue(), settings -> {}))
                .isInstanceOf(ResourceConflictException.class)
                .hasMessageContaining(site.uuid);

        site.update(changes -> changes.functionName("another"));
        assertThat(site.trigger(site.queue(), settings -> {}).state()).isEqualTo("Creating");
    }

    @Test
    void settingThatCannotTakeEffectIsRefusedByName() {
        String queue = site.queue();
        String fifo = site.queue(".fifo", Map.of("FifoQueue", "true"));
        String stream = site.stream(1);
        assertRefused(queue + "x", settings -> {}, "does not exist");
        assertRefused(stream + "x", settings -> {}, "Stream not found");
        assertRefused(stream + "/consumer/c:1", settings -> {}, "Consumer not found");
        assertRefused(queue.replace("us-east-1", "eu-west-1"), settings -> {}, "region");
        assertRefused("arn:aws:dynamodb:us-east-1:000000000000:table/t/stream/1", settings -> {}, "EventSourceArn");
        assertRefused(queue, settings -> settings.batchSize(11), "window");
        assertRefused(queue, settings -> settings.parallelizationFactor(2), "ParallelizationFactor");
        assertRefused(queue, settings -> settings.topics("t1"), "Topics");
        assertRefused(
                queue, settings -> settings.filterCriteria(Site.filters("{\"body\":1}")), "Invalid filter pattern");
        assertRefused(fifo, settings -> settings.maximumBatchingWindowInSeconds(1), "FIFO");
        assertRefused(stream, settings -> settings.startingPosition((String) null), "startingPosition");
        assertRefused(stream, settings -> settings.startingPosition("AT_TIMESTAMP"), "StartingPositionTimestamp");
        assertRefused(stream, settings -> settings.tumblingWindowInSeconds(5), "TumblingWindowInSeconds");
        assertRefused(
                stream, settings -> settings.scalingConfig(scaling -> scaling.maximumConcurrency(2)), "ScalingConfig");
        for (String destination : List.of(fifo, queue + "x", "arn:aws:s3:::missing", "arn:aws:s3:::Not_a_name")) {
            assertRefused(
                    stream,
                    settings ->
                            settings.destinationConfig(config -> config.onFailure(to -> to.destination(destination))),
                    "OnFailure");
        }
    }

    private void assertRefused(
            String source, Consumer<CreateEventSourceMappingRequest.Builder> settings, String cause) {
        assertThatThrownBy(() -> site.trigger(source, settings))
                .isInstanceOf(InvalidParameterValueException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void otherOperationsAreRefusedByName() {
        assertThatThrownBy(() -> lambda.invoke(request -> request.functionName("f")))
                .hasMessageContaining("The operation Invoke is not");
        assertThatThrownBy(lambda::listFunctions).hasMessageContaining("The operation ListFunctions is not");
        assertThatThrownBy(() -> lambda.getFunction(request -> request.functionName("f")))
                .hasMessageContaining("The operation GetFunction is not");
    }

    @Test
    void unsignedRequestIsNotTakenForABuckets() {
        assertThat(site.get("/2015-03-31/event-source-mappings/?FunctionName=none"))
                .isEqualTo("{\"EventSourceMappings\":[]}");
    }
}
