package io.khlong.internal.sqs.message;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.FifoSequence;
import java.util.function.BiConsumer;

/** A message as one receive saw it. Times are epoch milliseconds. */
public record Received(StoredMessage message, Receipt receipt, long sentAt, int receiveCount, long firstReceivedAt) {
    /** Visits those of SQS's own attributes that the message has. */
    public void forEachSystemAttribute(Address queue, BiConsumer<String, String> visitor) {
        MessageContent content = message.content();
        visitor.accept("SenderId", content.senderId());
        visitor.accept("SentTimestamp", Long.toString(sentAt));
        visitor.accept("ApproximateReceiveCount", Integer.toString(receiveCount));
        visitor.accept("ApproximateFirstReceiveTimestamp", Long.toString(firstReceivedAt));
        if (content.traceHeader() != null) {
            visitor.accept("AWSTraceHeader", content.traceHeader());
        }
        if (content.groupId() != null) {
            visitor.accept("MessageGroupId", content.groupId());
        }
        if (content.deduplicationId() != null) {
            visitor.accept("MessageDeduplicationId", content.deduplicationId());
        }
        if (QueueTarget.isFifo(queue)) {
            visitor.accept("SequenceNumber", FifoSequence.format(receipt.sequence()));
        }
        if (message.deadLetterSource() != null) {
            visitor.accept(
                    "DeadLetterQueueSourceArn",
                    new Arn("sqs", queue.region(), queue.account(), message.deadLetterSource()).toString());
        }
    }
}
