package io.khlong.internal.kinesis.stream;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.kit.NameIndex;

/** A queue's row in the index of its account and region. Its stream writes it. */
public record StreamQueueListing(
        String id, String name, Status status, long createdAt, String streamName, long streamCreatedAt) {
    private static final int VERSION = 1;

    /** In the order of the streams' names, and then of the queues'. */
    public static NameIndex all(String account, String region) {
        return NameIndex.of("stream-queues", account, region);
    }

    /** What the names of a stream's rows start with. */
    static String prefixOf(String streamName) {
        return streamName + "/";
    }

    public String rowName() {
        return prefixOf(streamName) + name;
    }

    public static StreamQueueListing decode(byte[] row) {
        Decoder in = new Decoder(row, VERSION);
        return new StreamQueueListing(
                in.text(), in.text(), in.constant(Status.class), in.number(), in.text(), in.number());
    }

    byte[] encode() {
        return new Encoder(VERSION)
                .text(id)
                .text(name)
                .constant(status)
                .number(createdAt)
                .text(streamName)
                .number(streamCreatedAt)
                .toBytes();
    }
}
