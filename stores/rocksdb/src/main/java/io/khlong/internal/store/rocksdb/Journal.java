package io.khlong.internal.store.rocksdb;

import io.khlong.internal.engine.store.CommitOutcome;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.Write;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.rocksdb.FlushOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/**
 * The store's write-ahead log, in which large values also stay. A commit is one record and one sync, and RocksDB gets it
 * afterwards. Its methods take turns, since the {@link SegmentCleaner} writes too.
 */
final class Journal implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Journal.class.getName());
    private static final long FLUSH_AT_CLOSE_BYTES = 4 << 20;

    private final RocksDB db;
    private final SegmentFiles files;
    private final DiskReserve disk;
    private final CompletableFuture<StoreException> broken;
    private final JournalIndex index;
    private final ProgressFile progress;
    private final ByteBuffer buffer = SegmentWriter.newBuffer();
    private SegmentWriter writer;
    private @Nullable CommitOutcome lastFailure;
    private Consumer<Segment> onFull = segment -> {};

    /** A number that RocksDB raises whenever it has added or dropped a file. */
    private long filesVersion = -1;

    /** Replays what RocksDB lacks. A failure that only a restart can clear completes {@code broken}. */
    Journal(RocksDB db, SegmentFiles files, DiskReserve disk, CompletableFuture<StoreException> broken)
            throws IOException, RocksDBException {
        this.db = db;
        this.files = files;
        this.disk = disk;
        this.broken = broken;
        Checkpoint flushed = Checkpoint.of(db);
        if (flushed == null) {
            // Addresses go on from RocksDB's own count, which is what an earlier release's progress file holds.
            long first = db.getLatestSequenceNumber();
            files.create(first);
            index = new JournalIndex(db, new Checkpoint(new SecureRandom().nextLong(), first, first));
            index.begin();
            flush(db, disk);
        } else {
            index = new JournalIndex(db, flushed);
            JournalScan.End end = JournalScan.run(files, flushed, index);
            if (end.torn()) {
                LOG.log(Level.WARNING, "Dropping a torn write at the end of " + SegmentFiles.nameOf(end.segment()));
            }
        }
        Segment open = index.openSegment();
        files.deleteEmptyBut(open.address());
        writer = new SegmentWriter(files.pathOf(open.address()), buffer, false);
        writer.cut(open.bytes());
        // A process that was killed may have left its last commit unsynced.
        writer.sync();
        progress = new ProgressFile(files.folder(), index.reached().end());
        progress.makeSureOfANote();
        // SpaceReclaimer learns of earlier deletes from RocksDB's files.
        tryFlush();
    }

    /** Moves all that RocksDB has in memory to its files, so that no start needs the journal up to here. */
    static void flush(RocksDB db, DiskReserve disk) throws RocksDBException {
        disk.makeRoom();
        try (FlushOptions andWait = new FlushOptions().setWaitForFlush(true)) {
            db.flush(andWait);
        }
    }

    /** The same, where a failure only leaves more for a start to replay. */
    void tryFlush() {
        try {
            flush(db, disk);
        } catch (RocksDBException e) {
            LOG.log(Level.DEBUG, "Cannot flush the store", e);
        }
    }

    synchronized void whenSegmentIsFull(Consumer<Segment> listener) {
        onFull = listener;
    }

    synchronized Segment openSegment() {
        return index.openSegment();
    }

    synchronized List<Write.Put> openPointers() {
        return index.pointers();
    }

    /** No other commit comes between the making of the writes and their own. */
    synchronized CommitOutcome commit(Supplier<List<Write>> writes) {
        if (broken.isDone()) {
            return new CommitOutcome.Unknown(broken.join());
        }
        // Otherwise a scrap of room would let a small write through, and the server would pass for healthy.
        if (lastFailure != null && disk.lacksRoomFor(0)) {
            return lastFailure;
        }
        lastFailure = null;
        if (index.openSegment().bytes() >= disk.writeBufferBytes()) {
            beginSegment();
        }
        Checkpoint at = index.reached();
        JournalRecord.Encoded encoded = JournalRecord.encode(writes.get(), at.salt(), at.end());
        try {
            append(encoded);
            apply(encoded.record());
        } catch (IOException | RocksDBException | RuntimeException | Error e) {
            lastFailure = retract(e, encoded.record().end() - at.end());
            return lastFailure;
        }
        progress.committed(encoded.record().end());
        disk.written(encoded.record().end() - at.end());
        return CommitOutcome.DURABLE;
    }

    private void append(JournalRecord.Encoded encoded) throws IOException {
        long offset = index.openSegment().bytes();
        long bytes = encoded.record().end() - encoded.record().address();
        try {
            writer.write(offset, bytes, encoded.pieces());
        } catch (IOException e) {
            writer.cut(offset);
            if (!disk.release(bytes)) {
                throw e;
            }
            writer.write(offset, bytes, encoded.pieces());
        }
        writer.sync();
    }

    private void apply(JournalRecord record) throws RocksDBException {
        // RocksDB flushes by itself when its buffer is full.
        if (disk.isTight()
                && WriteList.expectedBytes(record.writes()) + db.getLongProperty("rocksdb.cur-size-all-mem-tables")
                        > disk.writeBufferBytes() * 3 / 4) {
            disk.makeRoom();
        }
        long version = db.getLongProperty("rocksdb.current-super-version-number");
        if (version != filesVersion) {
            filesVersion = version;
            progress.filesChanged();
        }
        index.commit(record);
    }

    /** Takes a failed commit out again. Otherwise a start would replay it beneath later ones that never saw it. */
    private CommitOutcome retract(Throwable cause, long bytes) {
        Segment open = index.openSegment();
        StoreException failure = new StoreException(
                "Cannot commit to " + files.pathOf(open.address()) + ": " + cause.getMessage(), cause);
        boolean passing = isLackOfSpace(cause, bytes);
        try {
            writer.cut(open.bytes());
            writer.sync();
        } catch (IOException e) {
            failure.addSuppressed(e);
            passing = false;
        }
        if (!passing) {
            fail(failure);
        }
        disk.makeRoom();
        return new CommitOutcome.Unknown(failure);
    }

    /** Java gives a failed write no code, and its message is in the system's language. */
    private boolean isLackOfSpace(Throwable cause, long bytes) {
        return cause instanceof RocksDBException e
                ? e.getStatus() != null && e.getStatus().getSubCode() == Status.SubCode.NoSpace
                : cause instanceof IOException
                        && (String.valueOf(cause.getMessage()).contains("No space left") || disk.lacksRoomFor(bytes));
    }

    /** Returns whether the open segment is now empty. If not, as when no file can be opened, the old one goes on. */
    synchronized boolean beginSegment() {
        Segment full = index.openSegment();
        long next = index.reached().end();
        if (full.bytes() > 0 && !broken.isDone()) {
            try {
                replace(full, next);
            } catch (IOException | RocksDBException e) {
                LOG.log(Level.DEBUG, "Cannot begin " + SegmentFiles.nameOf(next), e);
                if (index.reached().segment() != next) {
                    var unused = files.pathOf(next).toFile().delete();
                }
            } catch (RuntimeException | Error e) {
                fail(new StoreException("Cannot begin " + files.pathOf(next) + ": " + e, e));
                throw e;
            }
        }
        return index.reached().segment() == next;
    }

    private void replace(Segment full, long next) throws IOException, RocksDBException {
        writer.cut(full.bytes());
        files.create(next);
        // Readers that keep up are served from the heap. The system's cache is worth filling only for others.
        SegmentWriter spare = new SegmentWriter(files.pathOf(next), buffer, files.takeBytesRead() < full.bytes() / 4);
        try {
            index.segmentEnds();
            SegmentWriter opened = spare;
            spare = writer;
            writer = opened;
            files.add(next);
            onFull.accept(full);
        } finally {
            spare.close();
        }
    }

    private void fail(StoreException cause) {
        broken.complete(
                new StoreException("The store has failed and takes no more writes. " + cause.getMessage(), cause));
    }

    @Override
    public synchronized void close() {
        try (progress;
                index;
                SegmentWriter last = writer) {
            last.cut(index.openSegment().bytes());
            // An export of a stopped store has to hold in memory what is not flushed.
            if (!disk.isTight() && db.getLongProperty("rocksdb.cur-size-all-mem-tables") >= FLUSH_AT_CLOSE_BYTES) {
                tryFlush();
            }
        } catch (IOException | RocksDBException e) {
            LOG.log(Level.DEBUG, "Cannot close the journal", e);
        }
    }
}
