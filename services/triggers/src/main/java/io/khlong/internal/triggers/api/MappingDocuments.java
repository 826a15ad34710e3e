package io.khlong.internal.triggers.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.kinesis.source.ShardSource;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.kit.ResourceNames;
import io.khlong.internal.sqs.message.QueueTarget;
import io.khlong.internal.triggers.model.EventSourceMappingConfiguration;
import io.khlong.internal.triggers.model.UpdateEventSourceMappingRequest;
import io.khlong.internal.triggers.settings.TriggerError;
import io.khlong.internal.triggers.settings.TriggerSettings;
import io.khlong.internal.triggers.trigger.TriggerCommands;
import io.khlong.internal.triggers.trigger.TriggerDefinition;
import io.khlong.internal.triggers.trigger.TriggerStatus;
import io.khlong.internal.triggers.trigger.Triggers;
import io.khlong.internal.wire.json.Json;
import io.khlong.internal.wire.shape.StructureShape;
import io.khlong.internal.wire.text.Excerpt;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes a trigger's stored document from requests, refusing what cannot take effect, and shows it as the API does. */
public final class MappingDocuments {
    private static final String WINDOW = "MaximumBatchingWindowInSeconds";
    private static final Pattern FUNCTION_NAME = Pattern.compile(
            "(?:arn:[a-z-]*:lambda:)?(?:(?<region>[a-z]{2}(?:-[a-z]+)+-\\d):)?(?:(?<account>\\d{12}):)?(?:function:)?(?<name>[\\w.-]+(?::[\\w$.-]+)?)");

    private static final List<String> OF_OTHER_SOURCES = List.of(
            "Topics",
            "Queues",
            "SourceAccessConfigurations",
            "SelfManagedEventSource",
            "AmazonManagedKafkaEventSourceConfig",
            "SelfManagedKafkaEventSourceConfig",
            "DocumentDBEventSourceConfig",
            "LoggingConfig");
    private static final List<String> OF_STREAMS = List.of(
            "StartingPosition",
            "StartingPositionTimestamp",
            "ParallelizationFactor",
            "MaximumRetryAttempts",
            "MaximumRecordAgeInSeconds",
            "BisectBatchOnFunctionError",
            "DestinationConfig",
            "TumblingWindowInSeconds");
    private static final List<String> OF_QUEUES = List.of("ScalingConfig", "ProvisionedPollerConfig");
    private static final int MAX_FIFO_BATCH = 10;
    private static final int SHORTEST_MAX_AGE_SECONDS = 60;

    private MappingDocuments() {}

    static <T> ObjectNode treeOf(StructureShape<T> shape, T request) {
        return parse(new String(Json.toBytes(shape, request), UTF_8));
    }

    public static ObjectNode parse(String document) {
        return requireNonNull(JsonDocuments.parseObject(document));
    }

    /** A name, or part of an ARN, means a function in the trigger's own account and region. */
    static String functionArn(String name, String account, String region) {
        Matcher parts = FUNCTION_NAME.matcher(name);
        if (!parts.matches()) {
            throw invalid("'" + Excerpt.of(name) + "' is not the name or the ARN of a function.");
        }
        return new Arn(
                        "lambda",
                        requireNonNullElse(parts.group("region"), region),
                        requireNonNullElse(parts.group("account"), account),
                        "function:" + parts.group("name"))
                .toString();
    }

    /** An update replaces each member that it has. */
    static ObjectNode updated(String document, UpdateEventSourceMappingRequest request) {
        ObjectNode changed = parse(document).setAll(treeOf(UpdateEventSourceMappingRequest.SHAPE, request));
        if (request.functionName() != null) {
            changed.remove(TriggerSettings.URL);
        }
        return changed;
    }

    /** Checks the members and fills in their defaults, in place. */
    public static TriggerSettings complete(ObjectNode document, Address trigger) {
        document.remove(List.of("UUID", "Tags"));
        // Tools send a setting empty to remove it.
        document.removeIf(MappingDocuments::isBlank);
        refuse(document, OF_OTHER_SOURCES, "Khlong's triggers read queues and streams");
        if (document.has(TriggerSettings.FUNCTION)) {
            document.put(
                    TriggerSettings.FUNCTION,
                    functionArn(
                            document.path(TriggerSettings.FUNCTION).stringValue(),
                            trigger.account(),
                            trigger.region()));
        }
        String source = document.path(TriggerSettings.SOURCE).stringValue("");
        Arn arn = Arn.parse(source);
        fill(document, WINDOW, 0);
        document.put("Enabled", document.path("Enabled").booleanValue(true)).withArrayProperty("FunctionResponseTypes");
        if (arn != null && arn.service().equals("sqs")) {
            completeForQueue(document, QueueTarget.isFifo(QueueTarget.address(arn)));
        } else if (arn != null && ShardSource.streamOf(source) != null) {
            completeForStream(document);
        } else {
            throw invalid("Unrecognized event source '" + Excerpt.of(source)
                    + "'. EventSourceArn must be the ARN of a queue, a stream or a stream's consumer.");
        }
        if (!arn.region().equals(trigger.region())) {
            throw invalid("EventSourceArn is in " + Excerpt.of(arn.region())
                    + ", and must be in the region of the mapping, " + trigger.region() + ".");
        }
        return TriggerSettings.of(document);
    }

    private static boolean isBlank(JsonNode value) {
        return value.isContainer()
                ? value.valueStream().allMatch(member -> value.isObject() && isBlank(member))
                : value.isString() && value.stringValue().isEmpty();
    }

    private static void completeForQueue(ObjectNode document, boolean fifo) {
        refuse(document, OF_STREAMS, "it is for streams");
        fill(document, "BatchSize", 10);
        int batchSize = document.path("BatchSize").intValue();
        int window = document.path(WINDOW).intValue();
        if (fifo && window > 0) {
            throw invalid("Batching window is not supported for FIFO queues: " + WINDOW + " must be 0.");
        }
        if (fifo && batchSize > MAX_FIFO_BATCH) {
            throw invalid("BatchSize can be at most " + MAX_FIFO_BATCH + " for a FIFO queue.");
        }
        // The config file is not AWS's API, and may ask for large batches with no wait.
        if (batchSize > MAX_FIFO_BATCH && window == 0 && !document.has(TriggerSettings.NAME)) {
            throw invalid(
                    "Maximum batch window in seconds must be greater than 0 if maximum batch size is greater than 10");
        }
    }

    private static void completeForStream(ObjectNode document) {
        refuse(document, OF_QUEUES, "it is for queues");
        String start = document.path("StartingPosition").stringValue("");
        if (start.isEmpty()) {
            throw invalid(
                    "1 validation error detected: Value null at 'startingPosition' failed to satisfy constraint: Member must not be null.");
        }
        if (start.equals("AT_TIMESTAMP") != document.has("StartingPositionTimestamp")) {
            throw invalid(
                    "StartingPositionTimestamp must be given if StartingPosition is AT_TIMESTAMP, and only then.");
        }
        if (document.path("TumblingWindowInSeconds").intValue(0) > 0) {
            throw invalid("Unsupported TumblingWindowInSeconds parameter: Khlong has no tumbling windows.");
        }
        if (document.path("DestinationConfig").has("OnSuccess")
                && !isBlank(document.path("DestinationConfig").path("OnSuccess"))) {
            throw invalid(
                    "Unsupported DestinationConfig parameter: an event source mapping has no OnSuccess destination.");
        }
        fill(document, "BatchSize", 100);
        fill(document, "ParallelizationFactor", 1);
        fill(document, "MaximumRetryAttempts", -1);
        fill(document, "MaximumRecordAgeInSeconds", -1);
        fill(document, "TumblingWindowInSeconds", 0);
        document.put(
                "BisectBatchOnFunctionError",
                document.path("BisectBatchOnFunctionError").booleanValue(false));
        document.withObjectProperty("DestinationConfig")
                .retain("OnFailure")
                .withObjectProperty("OnFailure")
                .removeIf(MappingDocuments::isBlank);
        int maxAge = document.path("MaximumRecordAgeInSeconds").intValue();
        if (maxAge >= 0 && maxAge < SHORTEST_MAX_AGE_SECONDS) {
            throw invalid("MaximumRecordAgeInSeconds must be -1, or at least " + SHORTEST_MAX_AGE_SECONDS + ".");
        }
        checkDestination(TriggerSettings.destinationIn(document));
    }

    private static void checkDestination(String destination) {
        Arn arn = Arn.parse(destination);
        boolean bucket =
                arn != null && arn.service().equals("s3") && !arn.resource().contains("/");
        boolean standard = TriggerSettings.receiverOf(destination) != null && !ResourceNames.isFifo(destination);
        if (!destination.isEmpty() && !bucket && !standard) {
            throw invalid(
                    "The OnFailure destination must be the ARN of a standard queue, a standard topic or a bucket, not "
                            + Excerpt.of(destination) + ".");
        }
    }

    private static void fill(ObjectNode document, String member, int otherwise) {
        document.put(member, document.path(member).intValue(otherwise));
    }

    private static void refuse(ObjectNode document, List<String> members, String reason) {
        members.stream().filter(document::has).findFirst().ifPresent(member -> {
            throw invalid("Unsupported " + member + " parameter for given event source type: " + reason + ".");
        });
    }

    static Rejection invalid(String message) {
        return TriggerError.INVALID_PARAMETER.because(message);
    }

    /** A change takes effect before its reply, so a passing state is seen only in that reply. */
    static EventSourceMappingConfiguration view(
            Address trigger, TriggerCommands.Description description, @Nullable String passingState) {
        TriggerDefinition definition = description.definition();
        ObjectNode document = parse(definition.document());
        boolean stream = document.has("StartingPosition");
        boolean idleQueue = !stream && description.lastResult().equals(TriggerStatus.NOTHING_YET);
        return Json.read(definition.document().getBytes(UTF_8), EventSourceMappingConfiguration.SHAPE)
                .value()
                .toBuilder()
                .uuid(trigger.name())
                .eventSourceMappingArn(Triggers.arn(trigger).toString())
                .functionArn(document.path(TriggerSettings.FUNCTION).stringValue(null))
                .lastModified(Instant.ofEpochMilli(definition.modifiedAt()))
                .lastProcessingResult(idleQueue ? null : description.lastResult())
                .state(requireNonNullElse(
                        passingState, document.path("Enabled").booleanValue() ? "Enabled" : "Disabled"))
                .stateTransitionReason(stream ? "User action" : "USER_INITIATED")
                .build();
    }
}
