package io.khlong.internal.store.rocksdb;

import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.store.CommitOutcome;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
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
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** The embedded store. Commits go to a {@link Journal}, and RocksDB keeps the keys in order, with the small values. */
public final class RocksDbStore implements Store, Snapshots {
    private static final System.Logger LOG = System.getLogger(RocksDbStore.class.getName());
    private static final long DISK_CHECK_MILLIS = 250;

    private final Path folder;
    private final Tuning tuning;
    private final RocksDB db;
    private final RocksDbReader reader;
    private final Journal journal;
    private final LocalEpochs epochs = new LocalEpochs();
    private final DiskReserve disk;
    private final ScheduledExecutorService diskWatcher =
            Executors.newSingleThreadScheduledExecutor(new DaemonThreads("khlong-disk"));
    private final SpaceReclaimer reclaimer;
    private final SegmentCleaner cleaner;
    private final CompletableFuture<StoreException> broken = new CompletableFuture<>();

    private RocksDbStore(Path folder, Tuning tuning, RocksDB db, DiskReserve disk)
            throws IOException, RocksDBException {
        SegmentFiles files = new SegmentFiles(folder);
        this.disk = disk;
        this.folder = folder;
        this.tuning = tuning;
        this.db = db;
        this.journal = new Journal(db, files, disk, broken);
        this.reader = new RocksDbReader(db, files, this::unreadable);
        this.reclaimer = new SpaceReclaimer(db, disk);
        this.cleaner = new SegmentCleaner(journal, files, reader, disk, reclaimer::committed);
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
        RocksDB db = null;
        try {
            Inspection.beforeOpening(folder, tuning.options());
            db = RocksDB.open(tuning.options(), folder.toString());
            return new RocksDbStore(folder, tuning, db, disk);
        } catch (RocksDBException | IOException | StoreException e) {
            if (db != null) {
                db.close();
            }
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
                SegmentFiles files = new SegmentFiles(folder);
                RocksDbReader flushed = Inspection.readerOf(db, files);
                Checkpoint checkpoint = Checkpoint.of(db);
                if (checkpoint == null) {
                    return reader.apply(flushed);
                }
                UnflushedReader whole = new UnflushedReader(flushed, checkpoint);
                JournalScan.run(files, checkpoint, whole);
                return reader.apply(whole);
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
        CommitOutcome outcome = journal.commit(() -> writes);
        if (outcome instanceof CommitOutcome.Durable) {
            reclaimer.committed(writes);
            for (Write write : writes) {
                if (write instanceof Write.Put put && put.key().equals(Keyspace.FORMAT)) {
                    // An older release must find the format without reading a journal that it may not know.
                    journal.tryFlush();
                }
            }
        }
        return outcome;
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
        return reader.atOneMoment(snapshotReader);
    }

    @Override
    public Space space() {
        return disk.space();
    }

    private void checkDisk() {
        try {
            disk.check(db.getLongProperty("rocksdb.total-sst-files-size")
                    + db.getLongProperty("rocksdb.total-blob-file-size")
                    + cleaner.usedBytes());
        } catch (RocksDBException e) {
            LOG.log(Level.DEBUG, "Cannot measure the store", e);
        }
    }

    /** Rewrites every file, so that none still holds a value that has been replaced or deleted. */
    public void eraseOldValues() {
        try {
            cleaner.rewriteEverything();
            reclaimer.rewriteEverything();
        } catch (RocksDBException e) {
            throw new StoreException("Cannot rewrite the store's files: " + e.getMessage(), e);
        }
    }

    /** What background threads do every few seconds, done now. */
    void reclaimSpaceIfQuiet() {
        cleaner.check();
        reclaimer.reclaimIfQuiet();
    }

    /** What a full segment brings about, done now. */
    void beginSegment() {
        journal.beginSegment();
    }

    private StoreException unreadable(Exception cause) {
        // Running out of file handles is temporary. A bad checksum, a missing file or a failing disk is not.
        if (!(cause instanceof SegmentFiles.NotOpenedException)
                && !String.valueOf(cause.getMessage()).contains("Too many open files")) {
            broken.complete(Inspection.damage(folder, String.valueOf(cause.getMessage())));
            return broken.join();
        }
        return new StoreException("Cannot read the store: " + cause.getMessage(), cause);
    }

    /** No other call may be in progress, or follow. */
    @Override
    public void close() {
        SpaceReclaimer.stop(diskWatcher);
        cleaner.close();
        reclaimer.close();
        journal.close();
        db.close();
        tuning.close();
    }
}
