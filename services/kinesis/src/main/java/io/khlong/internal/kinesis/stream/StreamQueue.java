package io.khlong.internal.kinesis.stream;

import io.khlong.internal.kinesis.queue.QueueDelivery;
import io.khlong.internal.kit.policy.PolicyCache;

/** One queue of a stream. Only {@link StreamQueues} changes its definition. */
final class StreamQueue {
    final QueueDelivery delivery;
    final PolicyCache policy = new PolicyCache();
    StreamQueueDefinition definition;

    StreamQueue(StreamQueueDefinition definition, QueueDelivery delivery) {
        this.definition = definition;
        this.delivery = delivery;
    }
}
