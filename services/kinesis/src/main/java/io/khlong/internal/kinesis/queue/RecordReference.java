package io.khlong.internal.kinesis.queue;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;

/**
 * What a queue's backlog holds in place of a record.
 *
 * @param firstReceivedAt zero, unless the record has been restored, which resets the backlog's own note of that time
 */
record RecordReference(int shardIndex, long position, long firstReceivedAt) {
    private static final int VERSION = 1;

    RecordReference firstReceivedBy(long time) {
        return firstReceivedAt == 0 ? new RecordReference(shardIndex, position, time) : this;
    }

    byte[] encode() {
        return new Encoder(VERSION, 24)
                .number(shardIndex)
                .number(position)
                .number(firstReceivedAt)
                .toBytes();
    }

    static RecordReference decode(byte[] stored) {
        Decoder in = new Decoder(stored, VERSION);
        return new RecordReference(in.integer(), in.number(), in.number());
    }
}
