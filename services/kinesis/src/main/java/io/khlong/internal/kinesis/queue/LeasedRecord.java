package io.khlong.internal.kinesis.queue;

import io.khlong.internal.kinesis.record.StreamRecord;

/** A record as a queue delivers it. */
public record LeasedRecord(StreamRecord record, QueueReceipt receipt, long firstReceivedAt, int receiveCount) {}
