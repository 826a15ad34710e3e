package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.wire.text.Excerpt;
import org.jspecify.annotations.Nullable;

/** A queue's ARN. It holds a generated id, which says nothing of the queue's name or stream. */
public record StreamQueueArn(String account, String region, String id) {
    public static final String RESOURCE_PREFIX = "queue/";

    public static StreamQueueArn of(Address stream, String id) {
        return new StreamQueueArn(stream.account(), stream.region(), id);
    }

    /** Null unless the text is the ARN of a queue. */
    public static @Nullable StreamQueueArn parse(String text) {
        Arn arn = Arn.parse(text);
        return arn != null && arn.service().equals("kinesis") && arn.resource().startsWith(RESOURCE_PREFIX)
                ? new StreamQueueArn(arn.account(), arn.region(), arn.resource().substring(RESOURCE_PREFIX.length()))
                : null;
    }

    /** Of the row from which the queue's stream is found. It holds the queue's {@link StreamQueueListing}. */
    public Key rowKey() {
        return Keyspace.index("stream-queue-ids").text(account).text(region).text(id);
    }

    public Rejection notFound() {
        return KinesisError.RESOURCE_NOT_FOUND.because(
                "Queue " + Excerpt.of(id) + " under account " + account + " not found.");
    }

    @Override
    public String toString() {
        return new Arn("kinesis", region, account, RESOURCE_PREFIX + id).toString();
    }
}
