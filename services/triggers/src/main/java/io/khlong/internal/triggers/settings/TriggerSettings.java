package io.khlong.internal.triggers.settings;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kinesis.source.ShardSource;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.kit.TopicHandover;
import io.khlong.internal.plugin.console.ResourceLink;
import io.khlong.internal.sqs.message.QueueTarget;
import java.net.URL;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a trigger's stored document means. The document has the members of {@code CreateEventSourceMapping}, with their
 * defaults filled in, and those that only the config file can set. It was checked when it was stored.
 *
 * @param name its name in the config file, or empty
 * @param target a function's ARN, or a URL
 * @param maxConcurrency zero if it is not set
 * @param timeoutSeconds the same
 * @param stream null if the source is a queue
 */
public record TriggerSettings(
        String name,
        String sourceArn,
        String target,
        boolean enabled,
        int batchSize,
        long windowMillis,
        EventFilter filter,
        boolean reportsItemFailures,
        int maxConcurrency,
        int timeoutSeconds,
        @Nullable StreamOptions stream) {
    public static final String SOURCE = "EventSourceArn";
    public static final String FUNCTION = "FunctionName";
    public static final String URL = "Url";
    public static final String NAME = "Name";
    public static final String TIMEOUT = "TimeoutSeconds";

    /** Lambda takes 6 MiB, which leaves room for what surrounds the records. */
    public static final long MAX_EVENT_BYTES = (6 << 20) - 64;

    /** The longest that Lambda lets a function run. */
    public static final int MAX_TIMEOUT_SECONDS = 900;

    /**
     * The limits are -1 where there are none.
     *
     * @param notBefore the starting time, or zero
     */
    public record StreamOptions(
            boolean atLatest,
            long notBefore,
            int lanes,
            int maxRetries,
            int maxAgeSeconds,
            boolean bisects,
            String onFailure) {}

    public static TriggerSettings of(String document) {
        return of(requireNonNull(JsonDocuments.parseObject(document)));
    }

    public static TriggerSettings of(ObjectNode document) {
        return new TriggerSettings(
                document.path(NAME).stringValue(""),
                document.path(SOURCE).stringValue(),
                document.path(document.has(URL) ? URL : FUNCTION).stringValue(),
                document.path("Enabled").booleanValue(true),
                document.path("BatchSize").intValue(),
                document.path("MaximumBatchingWindowInSeconds").intValue() * 1000L,
                EventFilter.of(document.path("FilterCriteria")
                        .path("Filters")
                        .valueStream()
                        .map(filter -> filter.path("Pattern").stringValue(""))
                        .toList()),
                !document.path("FunctionResponseTypes").isEmpty(),
                document.path("ScalingConfig").path("MaximumConcurrency").intValue(0),
                document.path(TIMEOUT).intValue(0),
                document.has("StartingPosition") ? streamOptions(document) : null);
    }

    private static StreamOptions streamOptions(ObjectNode document) {
        return new StreamOptions(
                document.path("StartingPosition").stringValue().equals("LATEST"),
                Math.round(document.path("StartingPositionTimestamp").asDouble(0) * 1000),
                document.path("ParallelizationFactor").intValue(),
                document.path("MaximumRetryAttempts").intValue(),
                document.path("MaximumRecordAgeInSeconds").intValue(),
                document.path("BisectBatchOnFunctionError").booleanValue(),
                destinationIn(document));
    }

    /** Empty if there is none. */
    public static String destinationIn(ObjectNode document) {
        return document.path("DestinationConfig")
                .path("OnFailure")
                .path("Destination")
                .stringValue("");
    }

    /** The queue or topic of a destination, or null if it is neither. */
    public static @Nullable Address receiverOf(String destination) {
        Arn arn = Arn.parse(destination);
        return switch (arn == null ? "" : arn.service()) {
            case "sqs" -> QueueTarget.address(requireNonNull(arn));
            case "sns" -> TopicHandover.address(requireNonNull(arn));
            default -> null;
        };
    }

    /** The ARN of the on-failure destination, or empty. */
    public String onFailure() {
        return stream == null ? "" : stream.onFailure;
    }

    public boolean callsFunction() {
        return target.startsWith("arn:");
    }

    /** The target without what can be secret in a URL. */
    public String shownTarget() {
        return callsFunction() ? target : target.substring(0, target.indexOf("://") + 3) + ResourceLink.hostOf(target);
    }

    public Address source() {
        return stream == null
                ? QueueTarget.address(requireNonNull(Arn.parse(sourceArn)))
                : requireNonNull(ShardSource.streamOf(sourceArn));
    }

    /** Whether its owner has asked for several calls at once. */
    public boolean asksForConcurrency() {
        return stream == null ? maxConcurrency > 0 : stream.lanes > 1;
    }
}
