package io.khlong.internal.store.rocksdb;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.rocksdb.WALRecoveryMode;

/**
 * Looks at a store without writing to it. Opening it for real deletes the files that it has no use for, so whatever
 * should stop a start must be found first, while a repair or a newer release can still get at everything.
 */
final class Inspection {
    private static final System.Logger LOG = System.getLogger(Inspection.class.getName());

    private final Path folder;
    private final Options options;
    private final List<String> files;

    private Inspection(Path folder, Options options) throws IOException {
        this.folder = folder;
        this.options = options;
        try (Stream<Path> listed = Files.list(folder)) {
            this.files =
                    listed.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    /** Throws a {@link StoreException} unless the store may be opened, and leaves the options ready for that. */
    static void beforeOpening(Path folder, Options options) throws IOException, RocksDBException {
        if (Files.isDirectory(folder)) {
            new Inspection(folder, options).run();
        }
    }

    static StoreException damage(Path folder, String finding) {
        return new StoreException("The store in " + folder + " is damaged: " + finding + ". Restore it from a backup");
    }

    /** For a database that was opened read-only. */
    static RocksDbReader readerOf(RocksDB db, SegmentFiles files) {
        return new RocksDbReader(db, files, cause -> damage(files.folder(), String.valueOf(cause.getMessage())));
    }

    private void run() throws IOException, RocksDBException {
        if (!files.contains("CURRENT")) {
            if (files.stream().anyMatch(name -> name.endsWith(".log") || name.endsWith(".sst"))) {
                throw damage(folder, "its file CURRENT is missing");
            }
            return;
        }
        ProgressFile.Note note = ProgressFile.read(folder);
        if (note != null && !ProgressFile.isManifestIntact(folder, note)) {
            throw damage(folder, ProgressFile.manifestName(folder) + " has been changed or cut short");
        }
        try {
            if (!reaches(note == null ? 0 : note.sequence())) {
                throw damage(folder, "acknowledged writes are missing from " + logs());
            }
        } catch (RocksDBException e) {
            if (!isCorruption(e)) {
                throw e;
            }
            dropTornWrite(note, e);
        }
    }

    /** A power cut can leave the last write to RocksDB's own log at its full length, but with the wrong bytes in it. */
    private void dropTornWrite(ProgressFile.@Nullable Note note, RocksDBException fault)
            throws IOException, RocksDBException {
        options.setWalRecoveryMode(WALRecoveryMode.PointInTimeRecovery);
        // If the fault is not in the log, this throws it again.
        boolean onlyAtTheEnd = reaches(note == null ? Long.MAX_VALUE : note.sequence());
        if (!onlyAtTheEnd) {
            throw damage(folder, fault.getMessage() + " in " + logs());
        }
        LOG.log(Level.WARNING, "Dropping a torn write at the end of " + logs() + ": " + fault.getMessage());
    }

    private boolean reaches(long sequence) throws IOException, RocksDBException {
        try (RocksDB db = RocksDB.openReadOnly(options, folder.toString())) {
            byte[] format = db.get(Keyspace.FORMAT.bytes());
            // A longer one is encrypted. The engine has the key, and judges it before it writes anything.
            if (format != null && format.length <= Long.BYTES) {
                Engine.refuseNewerFormat(format);
            }
            SegmentFiles segments = new SegmentFiles(folder);
            Checkpoint checkpoint = Checkpoint.of(db);
            if (checkpoint != null) {
                checkJournal(db, segments, checkpoint, sequence);
                return true;
            }
            if (!segments.addresses().isEmpty()) {
                throw damage(
                        folder, "it has a journal that " + ProgressFile.manifestName(folder) + " does not know of");
            }
            return db.getLatestSequenceNumber() >= sequence;
        }
    }

    private void checkJournal(RocksDB db, SegmentFiles segments, Checkpoint checkpoint, long notedEnd)
            throws IOException, RocksDBException {
        for (Segment segment : Segment.listedIn(readerOf(db, segments).stored())) {
            if (segments.sizeOf(segment.address()) < segment.bytes()) {
                throw damage(folder, SegmentFiles.nameOf(segment.address()) + " is missing or cut short");
            }
        }
        JournalScan.End end = JournalScan.run(segments, checkpoint, record -> {});
        // After an upgrade that failed before its first commit, an earlier release may have gone on with its own count.
        if (Math.max(end.address(), db.getLatestSequenceNumber()) < notedEnd) {
            throw damage(
                    folder,
                    "acknowledged writes are missing from the end of " + SegmentFiles.nameOf(end.segment())
                            + ", or the file after it is gone");
        }
    }

    private static boolean isCorruption(RocksDBException e) {
        return e.getStatus() != null && e.getStatus().getCode() == Status.Code.Corruption;
    }

    private String logs() {
        List<String> logs = files.stream().filter(name -> name.endsWith(".log")).toList();
        return "the write-ahead log (" + (logs.isEmpty() ? "which is gone" : String.join(", ", logs)) + ")";
    }
}
