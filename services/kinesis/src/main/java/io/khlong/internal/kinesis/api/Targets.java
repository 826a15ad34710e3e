package io.khlong.internal.kinesis.api;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.stream.ConsumerName;
import io.khlong.internal.kinesis.stream.StreamQueueArn;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.Excerpt;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Finds the stream, consumer or queue that a call names. */
final class Targets {
    /** A stream, or one of its consumers. */
    record Resource(Address stream, @Nullable ConsumerName consumer) {}

    private static final int LONGEST_EPOCH_SECOND = 18;

    private Targets() {}

    static Address stream(AwsRequest request, @Nullable String name, @Nullable String arn, @Nullable String streamId) {
        refuse(streamId);
        if (arn != null) {
            Address stream = streamOfArn(arn, "StreamARN");
            if (name != null && !name.equals(stream.name())) {
                throw KinesisError.INVALID_ARGUMENT.because(
                        "StreamName " + name + " does not match StreamARN " + Excerpt.of(arn) + ".");
            }
            return stream;
        }
        if (name == null) {
            throw KinesisError.INVALID_ARGUMENT.because("Either StreamName or StreamARN should be provided.");
        }
        return Streams.address(request.caller().account(), request.caller().region(), name);
    }

    /** For an operation that takes no StreamName. */
    static Address stream(@Nullable String arn, @Nullable String streamId) {
        refuse(streamId);
        if (arn == null) {
            throw KinesisError.INVALID_ARGUMENT.because("StreamARN should be provided.");
        }
        return streamOfArn(arn, "StreamARN");
    }

    /** For a call whose token or ARN holds a stream, and which may name that stream again. */
    static void checkSame(Address stream, String holder, @Nullable String streamArn, @Nullable String streamId) {
        refuse(streamId);
        if (streamArn != null && !streamOfArn(streamArn, "StreamARN").equals(stream)) {
            throw KinesisError.INVALID_ARGUMENT.because(
                    "StreamARN " + Excerpt.of(streamArn) + " does not match the " + holder + ".");
        }
    }

    static void checkCreationTime(Address stream, long createdAt, @Nullable Instant expected) {
        if (!isCreationTime(createdAt, expected)) {
            throw Streams.notFound(stream);
        }
    }

    /** AWS's own creation times are whole seconds, so a client may have dropped the rest. Null matches any. */
    static boolean isCreationTime(long createdAt, @Nullable Instant expected) {
        return expected == null || expected.getEpochSecond() == createdAt / 1000;
    }

    static StreamQueueArn queue(String arn) {
        StreamQueueArn queue = StreamQueueArn.parse(arn);
        if (queue == null) {
            throw invalidArn(arn, "QueueARN");
        }
        return queue;
    }

    static Resource resource(String arn, String parameter, @Nullable String streamId) {
        refuse(streamId);
        int separator = arn.lastIndexOf(ConsumerName.ARN_SEPARATOR);
        // A stream may itself be named "consumer".
        Address owner = separator < 0 ? null : Streams.addressOf(arn.substring(0, separator));
        if (owner == null) {
            return new Resource(streamOfArn(arn, parameter), null);
        }
        String consumer = arn.substring(separator + ConsumerName.ARN_SEPARATOR.length());
        int colon = consumer.indexOf(':');
        String second = consumer.substring(colon + 1);
        if (colon < 1 || !Alphabet.DIGITS.spells(second, LONGEST_EPOCH_SECOND)) {
            throw invalidArn(arn, parameter);
        }
        return new Resource(owner, new ConsumerName(consumer.substring(0, colon), Long.parseLong(second)));
    }

    static Rejection invalidArn(String arn, String parameter) {
        return KinesisError.INVALID_ARGUMENT.because(parameter + " " + Excerpt.of(arn) + " is not valid.");
    }

    private static Address streamOfArn(String arn, String parameter) {
        Address stream = Streams.addressOf(arn);
        if (stream == null) {
            throw invalidArn(arn, parameter);
        }
        return stream;
    }

    static void refuse(@Nullable String streamId) {
        if (streamId != null) {
            throw KinesisError.INVALID_ARGUMENT.because(
                    "StreamId is not supported: AWS reserves it for future use. Name the stream by StreamName or StreamARN.");
        }
    }
}
