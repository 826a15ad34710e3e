package io.khlong.internal.buckets.bucket;

import io.khlong.internal.buckets.object.ObjectMetadata;
import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import java.util.Arrays;

/** What a bucket counts and stores. It is written once in each commit that changes it. */
final class BucketTotals implements StatePart {
    private static final int VERSION = 3;

    private final Key key;
    private long[] saved = new long[9];

    long objects;
    long bytes;
    long uploads;
    long uploadBytes;

    /** The keys, headers and tags of objects and uploads. Those that earlier versions stored are not counted. */
    long metadataBytes;

    /** Of the latest change. */
    long sequence;

    /** When the lifecycle rules are next applied. */
    long sweepAt;

    long undelivered;

    /** No kept notification is older. */
    long undeliveredSince;

    BucketTotals(Key key) {
        this.key = key;
    }

    /** Numbers follow the clock, so that they go on rising when a bucket is deleted and made again. */
    long nextSequence(long now) {
        sequence = Math.max(sequence + 1, now * 1000);
        return sequence;
    }

    void addMetadata(String name, ObjectMetadata metadata) {
        metadataBytes += metadata.bytesWith(name);
    }

    void removeMetadata(String name, ObjectMetadata metadata) {
        metadataBytes = Math.max(0, metadataBytes - metadata.bytesWith(name));
    }

    private long[] values() {
        return new long[] {
            objects, bytes, uploads, sequence, sweepAt, undelivered, undeliveredSince, uploadBytes, metadataBytes
        };
    }

    @Override
    public void restore(StoreReader store) {
        byte[] row = store.get(key);
        if (row != null) {
            Decoder in = new Decoder(row, VERSION);
            objects = in.number();
            bytes = in.number();
            uploads = in.number();
            sequence = in.number();
            sweepAt = in.number();
            undelivered = in.number();
            undeliveredSince = in.number();
            uploadBytes = in.version() < 2 ? 0 : in.number();
            metadataBytes = in.version() < 3 ? 0 : in.number();
            saved = values();
        }
    }

    @Override
    public void save(Writes writes) {
        long[] current = values();
        if (!Arrays.equals(current, saved)) {
            saved = current;
            Encoder out = new Encoder(VERSION);
            Arrays.stream(current).forEach(out::number);
            writes.put(key, out.toBytes());
        }
    }
}
