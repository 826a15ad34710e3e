package io.khlong.internal.store.rocksdb;

import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.store.CommitOutcome;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.LocalEpochs;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.Snapshots;
import io.khlong.internal.engine.store.Space;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.store.Write;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** The embedded store. Each commit is one write batch, and one sync of RocksDB's write-ahead log. */
public final class RocksDbStore implements Store, Snapshots {
    private static final int KEY_ALLOWANCE_BYTES = 64;
    private static final long DISK_CHECK_MILLIS = 250;

    private final Path folder;
    private final Tuning tuning;
    private final RocksDB db;
    private final StoreReader reader;
    private final WriteOptions synced = new WriteOptions().setSync(true);
    private final LocalEpochs epochs = new LocalEpochs();
    private final DiskReserve disk;
    private final ScheduledExecutorService diskWatcher =
            Executors.newSingleThreadScheduledExecutor(new DaemonThreads("khlong-disk"));
    private final SpaceReclaimer reclaimer;
    private final ProgressFile progress;
    private final LogPadding padding;
    private final CompletableFuture<StoreException> broken = new CompletableFuture<>();

    /** A number that RocksDB raises whenever it has added or dropped a file. */
    private long filesVersion = -1;

    private RocksDbStore(Path folder, Tuning tuning, RocksDB db, DiskReserve disk) {
        this.disk = disk;
        this.folder = folder;
        this.progress = new ProgressFile(folder, db.getLatestSequenceNumber());
        progress.makeSureOfANote();
        this.padding = new LogPadding(folder);
        this.tuning = tuning;
        this.db = db;
        this.reader = new RocksDbReader(db, this::unreadable);
        this.reclaimer = new SpaceReclaimer(db, disk);
        var unused = diskWatcher.scheduleWithFixedDelay(
                this::checkDisk, DISK_CHECK_MILLIS, DISK_CHECK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /**
     * Opens or creates a database.
     *
     * @param libraryFolder where the native library is unpacked; no other process may be using it
     */
    public static RocksDbStore open(Path folder, Path libraryFolder, DiskReserve disk) {
        NativeLibrary.load(libraryFolder);
        Tuning tuning = new Tuning(disk.writeBufferBytes());
        try {
            Inspection.beforeOpening(folder, tuning.options());
            return new RocksDbStore(folder, tuning, RocksDB.open(tuning.options(), folder.toString()), disk);
        } catch (RocksDBException | IOException | StoreException e) {
            tuning.close();
            throw e instanceof StoreException refusal
                    ? refusal
                    : new StoreException("Cannot open the store in " + folder + ": " + e.getMessage(), e);
        }
    }

    /** Lends a database for reading. Nothing is written, so its disk may be full or read-only. */
    public static <T> T read(Path folder, Function<StoreReader, T> reader) {
        NativeLibrary.load(null);
        try (Tuning tuning = new Tuning(DiskReserve.LARGEST_WRITE_BUFFER_BYTES)) {
            Inspection.beforeOpening(folder, tuning.options());
            try (RocksDB db = RocksDB.openReadOnly(tuning.options(), folder.toString())) {
                return reader.apply(
                        new RocksDbReader(db, cause -> Inspection.damage(folder, String.valueOf(cause.getMessage()))));
            }
        } catch (RocksDBException | IOException e) {
            throw new StoreException("Cannot open the store in " + folder + ": " + e.getMessage(), e);
        }
    }

    /** Tells the listener, once, if the store is damaged, or a write fails in a way that only a restart can clear. */
    public void whenBroken(Consumer<StoreException> listener) {
        var unused = broken.thenAccept(listener);
    }

    @Override
    public long claim(int partition) {
        return epochs.claim(partition);
    }

    @Override
    public List<CommitOutcome> commit(List<Section> sections) {
        return epochs.commit(sections, this::write);
    }

    private CommitOutcome write(List<Write> writes) {
        int bytes = expectedBytes(writes);
        try (WriteBatch batch = new WriteBatch(bytes)) {
            // The log's space is taken in advance, so a full disk is felt only when the buffer has to be flushed.
            if (disk.isTight()
                    && bytes + db.getLongProperty("rocksdb.cur-size-all-mem-tables")
                            > disk.writeBufferBytes() * 3 / 4) {
                disk.makeRoom();
            }
            for (Write write : writes) {
                if (write instanceof Write.Put put) {
                    batch.put(put.key().bytes(), put.value());
                } else if (write instanceof Write.Delete delete) {
                    batch.delete(delete.key().bytes());
                } else if (write instanceof Write.DeleteRange range) {
                    batch.deleteRange(range.from().bytes(), range.to().bytes());
                } else {
                    throw write.unhandled();
                }
            }
            long version = db.getLongProperty("rocksdb.current-super-version-number");
            if (version != filesVersion) {
                filesVersion = version;
                padding.filesChanged();
                progress.filesChanged();
            }
            if (!disk.isTight()) {
                padding.prepare(batch.getDataSize());
            }
            db.write(synced, batch);
            progress.committed(db.getLatestSequenceNumber());
            reclaimer.committed(writes);
            disk.written(bytes);
            return CommitOutcome.DURABLE;
        } catch (RocksDBException e) {
            // RocksDB resumes by itself when space returns. After any other failure it takes no write until reopened.
            if (e.getStatus() == null || e.getStatus().getSubCode() != Status.SubCode.NoSpace) {
                broken.complete(
                        new StoreException("The store has failed and takes no more writes: " + e.getMessage(), e));
            }
            disk.makeRoom();
            return new CommitOutcome.Unknown(e);
        }
    }

    private static int expectedBytes(List<Write> writes) {
        long bytes = 0;
        for (Write write : writes) {
            bytes += KEY_ALLOWANCE_BYTES + (write instanceof Write.Put put ? put.value().length : 0);
        }
        return (int) Math.min(bytes, Integer.MAX_VALUE);
    }

    @Override
    public boolean mayContain(Key key) {
        return db.keyMayExist(key.bytes(), null);
    }

    @Override
    public byte @Nullable [] get(Key key) {
        return reader.get(key);
    }

    @Override
    public Scan scan(Key from, Key to, int maxRows, long maxBytes) {
        return reader.scan(from, to, maxRows, maxBytes);
    }

    @Override
    public <T> T atOneMoment(Function<StoreReader, T> snapshotReader) {
        try (ReadOptions uncached = new ReadOptions().setFillCache(false);
                RocksIterator rows = db.newIterator(uncached)) {
            return snapshotReader.apply(new IteratorSnapshot(rows, this::unreadable));
        }
    }

    @Override
    public Space space() {
        return disk.space();
    }

    private void checkDisk() {
        try {
            disk.check(db.getLongProperty("rocksdb.total-sst-files-size")
                    + db.getLongProperty("rocksdb.total-blob-file-size")
                    + db.getLongProperty("rocksdb.cur-size-all-mem-tables"));
        } catch (RocksDBException e) {
            System.getLogger(RocksDbStore.class.getName()).log(Level.DEBUG, "Cannot measure the store", e);
        }
    }

    /** Rewrites every file, so that none still holds a value that has been replaced or deleted. */
    public void eraseOldValues() {
        try {
            reclaimer.rewriteEverything();
        } catch (RocksDBException e) {
            throw new StoreException("Cannot rewrite the store's files: " + e.getMessage(), e);
        }
    }

    /** What a background thread does every few seconds, done now. */
    void reclaimSpaceIfQuiet() {
        reclaimer.reclaimIfQuiet();
    }

    private StoreException unreadable(RocksDBException cause) {
        // Running out of file handles is temporary. A bad checksum, a missing file or a failing disk is not.
        if (!String.valueOf(cause.getMessage()).contains("Too many open files")) {
            broken.complete(Inspection.damage(folder, String.valueOf(cause.getMessage())));
            return broken.join();
        }
        return new StoreException("Cannot read the store: " + cause.getMessage(), cause);
    }

    /** No other call may be in progress, or follow. */
    @Override
    public void close() {
        SpaceReclaimer.stop(diskWatcher);
        reclaimer.close();
        progress.close();

        db.close();
        synced.close();
        tuning.close();
    }
}
