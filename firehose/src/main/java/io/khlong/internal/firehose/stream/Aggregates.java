package io.khlong.internal.firehose.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.kit.Digests;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Unpacks the Kinesis Producer Library's aggregates: four magic bytes, a protocol buffer, and its MD5. As in AWS's
 * consumers, a record that only looks like one is taken as it is.
 */
final class Aggregates {
    private static final byte[] MAGIC = {(byte) 0xF3, (byte) 0x89, (byte) 0x9A, (byte) 0xC2};
    private static final int DIGEST_BYTES = 16;
    private static final int MAX_PARTS = 100_000;
    private static final int MAX_KEY_BYTES = 1024;

    // A field's number and wire type, as they stand in its tag.
    private static final int PARTITION_KEY = (1 << 3) | 2;
    private static final int RECORD = (3 << 3) | 2;
    private static final int KEY_INDEX = 1 << 3;
    private static final int DATA = (3 << 3) | 2;

    private record Part(long keyIndex, byte[] data) {}

    private Aggregates() {}

    static List<StreamRecord> unpack(io.khlong.internal.kinesis.record.StreamRecord record) {
        List<String> keys = new ArrayList<>();
        List<Part> parts = partsOf(record.data(), keys);
        if (parts == null) {
            keys = List.of(requireNonNullElse(record.partitionKey(), ""));
            parts = List.of(new Part(0, record.data()));
        }
        List<StreamRecord> records = new ArrayList<>(parts.size());
        for (Part part : parts) {
            StreamRecord.Origin origin = new StreamRecord.Origin(
                    record.shardId(), keys.get((int) part.keyIndex), record.sequenceNumber(), records.size());
            records.add(new StreamRecord(record.arrivedAt(), part.data, origin));
        }
        return records;
    }

    /** Null unless the data is an aggregate. */
    private static @Nullable List<Part> partsOf(byte[] data, List<String> keys) {
        int end = data.length - DIGEST_BYTES;
        if (end <= MAGIC.length || !Arrays.equals(data, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            return null;
        }
        byte[] message = Arrays.copyOfRange(data, MAGIC.length, end);
        if (!Arrays.equals(Digests.md5(message), 0, DIGEST_BYTES, data, end, data.length)) {
            return null;
        }
        List<Part> parts = new ArrayList<>();
        try {
            for (ByteBuffer in = ByteBuffer.wrap(message); in.hasRemaining(); ) {
                long tag = varint(in);
                if (tag == PARTITION_KEY) {
                    keys.add(new String(bytes(in, MAX_KEY_BYTES), UTF_8));
                } else if (tag == RECORD) {
                    parts.add(part(ByteBuffer.wrap(bytes(in, message.length))));
                } else {
                    skip(in, tag);
                }
                require(parts.size() <= MAX_PARTS && keys.size() <= MAX_PARTS);
            }
            require(!parts.isEmpty()
                    && parts.stream().allMatch(part -> part.keyIndex >= 0 && part.keyIndex < keys.size()));
            return parts;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private static Part part(ByteBuffer in) {
        long keyIndex = -1;
        byte[] data = new byte[0];
        while (in.hasRemaining()) {
            long tag = varint(in);
            if (tag == KEY_INDEX) {
                keyIndex = varint(in);
            } else if (tag == DATA) {
                data = bytes(in, in.remaining());
            } else {
                skip(in, tag);
            }
        }
        return new Part(keyIndex, data);
    }

    private static void skip(ByteBuffer in, long tag) {
        long wireType = tag & 7;
        require(wireType == 0 || wireType == 2);
        long number = varint(in);
        if (wireType == 2) {
            require(number >= 0 && number <= in.remaining());
            in.position(in.position() + (int) number);
        }
    }

    private static byte[] bytes(ByteBuffer in, int maxLength) {
        long length = varint(in);
        require(length >= 0 && length <= Math.min(maxLength, in.remaining()));
        byte[] bytes = new byte[(int) length];
        in.get(bytes);
        return bytes;
    }

    private static long varint(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            require(shift < Long.SIZE && in.hasRemaining());
            byte next = in.get();
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new IllegalArgumentException("Not an aggregate");
        }
    }
}
