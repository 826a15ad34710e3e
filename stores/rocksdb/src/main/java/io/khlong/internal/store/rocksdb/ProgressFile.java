package io.khlong.internal.store.rocksdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.FolderEntries;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A small file that says how far the store had got. A journal or manifest that ends early looks like a torn write, and
 * a start would carry on without the data. The file is written after the fact and synced only once, so it can
 * be behind the store, but not ahead of it. One thread at a time may use it.
 */
final class ProgressFile implements AutoCloseable {
    static final String FILE_NAME = "WITNESS";

    private static final System.Logger LOG = System.getLogger(ProgressFile.class.getName());
    private static final int BYTES = 5 * Long.BYTES;

    /** Writing a second file slows the next sync, so after a burst it is updated only this often. */
    private static final long PACE_NANOS = Duration.ofMillis(20).toNanos();

    private static final long BURST_NANOS = 500 * PACE_NANOS;

    /** The journal's end, and the start of RocksDB's manifest as a length and a checksum. */
    record Note(long sequence, long manifestNumber, long manifestBytes, long manifestChecksum) {
        private long checksum() {
            return ~(sequence + 31 * (manifestNumber + 31 * (manifestBytes + 31 * manifestChecksum)));
        }
    }

    private final Path folder;
    private final CRC32C manifestChecksum = new CRC32C();
    private @Nullable RandomAccessFile file;
    private long manifestNumber;
    private long manifestBytes;
    private boolean manifestMayHaveGrown = true;
    private long previousSequence;
    private long nextNoteAtNanos = System.nanoTime() - BURST_NANOS;

    ProgressFile(Path folder, long sequence) {
        this.folder = folder;
        this.previousSequence = sequence;
    }

    /** Null if there is none, as in a new store. */
    static @Nullable Note read(Path folder) throws IOException {
        Path path = folder.resolve(FILE_NAME);
        if (!Files.exists(path) || Files.size(path) != BYTES) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(Files.readAllBytes(path));
        Note note = new Note(in.getLong(), in.getLong(), in.getLong(), in.getLong());
        return in.getLong() == note.checksum() ? note : null;
    }

    /** Whether the manifest still starts as it did. One that has been replaced since cannot be judged. */
    static boolean isManifestIntact(Path folder, Note note) throws IOException {
        try (ProgressFile now = new ProgressFile(folder, 0)) {
            now.followManifest(note.manifestBytes());
            return now.manifestNumber != note.manifestNumber()
                    || (now.manifestBytes == note.manifestBytes()
                            && now.manifestChecksum.getValue() == note.manifestChecksum());
        }
    }

    static String manifestName(Path folder) throws IOException {
        return Files.readString(folder.resolve("CURRENT"), ISO_8859_1).strip();
    }

    /** Without a note a torn write cannot be told from damage, so the first one is synced. Later ones overwrite it. */
    void makeSureOfANote() {
        try {
            if (read(folder) == null) {
                note();
                requireNonNull(file).getFD().sync();
                FolderEntries.sync(folder);
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "Cannot sync " + FILE_NAME, e);
        }
    }

    void filesChanged() {
        manifestMayHaveGrown = true;
    }

    /** Records the commit before this one, since the last write may be torn by a crash and is then rightly dropped. */
    void committed(long sequence) {
        long now = System.nanoTime();
        if (now - nextNoteAtNanos >= 0) {
            nextNoteAtNanos = now - Math.min(now - nextNoteAtNanos, BURST_NANOS) + PACE_NANOS;
            try {
                note();
            } catch (IOException e) {
                // The older note is still true.
                LOG.log(Level.DEBUG, "Cannot write " + FILE_NAME, e);
            }
        }
        previousSequence = sequence;
    }

    private void note() throws IOException {
        if (manifestMayHaveGrown) {
            followManifest(Long.MAX_VALUE);
            manifestMayHaveGrown = false;
        }
        write(new Note(previousSequence, manifestNumber, manifestBytes, manifestChecksum.getValue()));
    }

    private void followManifest(long maxBytes) throws IOException {
        String name = manifestName(folder);
        if (!name.matches("MANIFEST-\\d{1,18}")) {
            throw new IOException("CURRENT names no manifest");
        }
        long number = Long.parseLong(name.substring(name.indexOf('-') + 1));
        if (number != manifestNumber) {
            manifestNumber = number;
            manifestBytes = 0;
            manifestChecksum.reset();
        }
        try (RandomAccessFile manifest =
                new RandomAccessFile(folder.resolve(name).toFile(), "r")) {
            long end = Math.min(maxBytes, manifest.length());
            while (manifestBytes < end) {
                byte[] block = new byte[(int) Math.min(end - manifestBytes, 1 << 16)];
                manifest.seek(manifestBytes);
                manifest.readFully(block);
                manifestChecksum.update(block);
                manifestBytes += block.length;
            }
        }
    }

    private void write(Note note) throws IOException {
        if (file == null) {
            file = new RandomAccessFile(folder.resolve(FILE_NAME).toFile(), "rw");
        }
        file.seek(0);
        file.write(ByteBuffer.allocate(BYTES)
                .putLong(note.sequence())
                .putLong(note.manifestNumber())
                .putLong(note.manifestBytes())
                .putLong(note.manifestChecksum())
                .putLong(note.checksum())
                .array());
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
