package io.khlong.internal.store.rocksdb;

import io.khlong.internal.engine.store.StoreException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Arrays;
import org.rocksdb.RocksDBException;

/** Reads the journal from a checkpoint's segment to its end. It writes nothing, and refuses damage by the file's name. */
final class JournalScan {
    interface Listener {
        /** The records so far fill a segment, and another follows. */
        default void segmentEnds() throws RocksDBException {}

        void commit(JournalRecord record) throws RocksDBException;
    }

    /**
     * Where the journal ends.
     *
     * @param torn whether part of a further record follows
     */
    record End(long segment, long address, boolean torn) {}

    private static final int BLOCK_BYTES = 64 << 10;

    private final SegmentFiles files;
    private final long salt;
    private final Listener listener;

    private JournalScan(SegmentFiles files, long salt, Listener listener) {
        this.files = files;
        this.salt = salt;
        this.listener = listener;
    }

    static End run(SegmentFiles files, Checkpoint from, Listener listener) throws IOException, RocksDBException {
        return new JournalScan(files, from.salt(), listener).from(from);
    }

    private End from(Checkpoint checkpoint) throws IOException, RocksDBException {
        if (!Files.exists(files.pathOf(checkpoint.segment()))) {
            throw damage(checkpoint.segment(), "is missing");
        }
        long segment = checkpoint.segment();
        long end = readSegment(segment);
        for (long next : files.addresses().tailSet(segment, false)) {
            if (next != end) {
                throw damage(
                        segment,
                        "cannot be read beyond byte " + (end - segment) + ", or " + SegmentFiles.nameOf(end)
                                + " is missing");
            }
            listener.segmentEnds();
            segment = next;
            end = readSegment(segment);
        }
        boolean torn = isTorn(segment, end);
        if (end < checkpoint.end()) {
            throw damage(segment, "lacks acknowledged writes");
        }
        return new End(segment, end, torn);
    }

    private long readSegment(long segment) throws IOException, RocksDBException {
        long limit = segment + files.sizeOf(segment);
        long end = segment;
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(
                new FileInputStream(files.pathOf(segment).toFile()), BLOCK_BYTES))) {
            for (JournalRecord record = JournalRecord.read(in, salt, end, limit);
                    record != null;
                    record = JournalRecord.read(in, salt, end, limit)) {
                listener.commit(record);
                end = record.end();
            }
        }
        return end;
    }

    /** A record is begun only when the one before it is durable. So a later stamp proves damage, and not a crash. */
    private boolean isTorn(long segment, long end) throws IOException {
        byte[] zeros = new byte[BLOCK_BYTES];
        boolean torn = false;
        try (InputStream in = new FileInputStream(files.pathOf(segment).toFile())) {
            in.skipNBytes(end - segment);
            long lastEight = 0;
            long at = end;
            for (byte[] block = in.readNBytes(BLOCK_BYTES); block.length > 0; block = in.readNBytes(BLOCK_BYTES)) {
                if (lastEight == 0 && Arrays.equals(block, 0, block.length, zeros, 0, block.length)) {
                    at += block.length;
                    continue;
                }
                torn = true;
                for (byte next : block) {
                    lastEight = lastEight << Byte.SIZE | (next & 0xFF);
                    long address = ++at - Long.BYTES;
                    if (address > end && lastEight == JournalRecord.stamp(salt, address)) {
                        throw damage(segment, "cannot be read at byte " + (end - segment));
                    }
                }
            }
        }
        return torn;
    }

    private StoreException damage(long segment, String finding) {
        return Inspection.damage(files.folder(), SegmentFiles.nameOf(segment) + " " + finding);
    }
}
