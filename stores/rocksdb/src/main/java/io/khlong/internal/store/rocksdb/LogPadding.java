package io.khlong.internal.store.rocksdb;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps zeros ahead of RocksDB in its write-ahead log. A commit then overwrites blocks that the file has already, and its
 * sync need not write the file's size too, which takes as long as the commit itself. RocksDB reads zeros as unused space,
 * and cuts them off when it closes the file. Only the committing thread uses it, so the log never grows meanwhile.
 */
final class LogPadding {
    private static final System.Logger LOG = System.getLogger(LogPadding.class.getName());
    private static final int RECORD_HEADER_BYTES = 7;
    private static final int STEP_BYTES = 512 << 10;

    /** For larger commits, writing everything twice costs more than it saves. */
    private static final int LARGEST_COMMIT_BYTES = STEP_BYTES / 8;

    /** Linux caches a file in pieces as large as the writes that made them, and syncs whole pieces. */
    private static final int WRITE_BYTES = 16 << 10;

    private final Path folder;
    private final ByteBuffer zeros = ByteBuffer.allocateDirect(WRITE_BYTES);
    private @Nullable Path log;
    private boolean mayBeReplaced = true;

    private long paddedBytes;

    /** About what is left of the zeros. After a look at the file's size, Linux has the next sync write its times. */
    private long roomBytes;

    LogPadding(Path folder) {
        this.folder = folder;
    }

    /** RocksDB may have begun another log. */
    void filesChanged() {
        mayBeReplaced = true;
    }

    /** Comes before each commit. */
    void prepare(long commitBytes) {
        long room = roomBytes;
        roomBytes -= RECORD_HEADER_BYTES + commitBytes;
        if (commitBytes > LARGEST_COMMIT_BYTES || (room > 0 && !mayBeReplaced)) {

            return;
        }
        try {
            if (mayBeReplaced) {
                mayBeReplaced = false;
                findNewest();
            }
            if (log != null && Files.size(log) > paddedBytes) {
                pad(log);
            }
        } catch (IOException e) {
            // As on a full disk. Commits are only slower without it.
            LOG.log(Level.DEBUG, "Cannot extend the write-ahead log", e);
            log = null;
        }
    }

    private void findNewest() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            Path newest = files.filter(file -> file.toString().endsWith(".log"))
                    .max(Comparator.comparingInt((Path file) -> file.toString().length())
                            .thenComparing(Comparator.naturalOrder()))
                    .orElse(null);
            if (!Objects.equals(newest, log)) {
                log = newest;
                paddedBytes = 0;
            }
        }
    }

    /** The file is not kept open, or it would hold its space after RocksDB has deleted it. */
    private void pad(Path path) throws IOException {
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
            long end = file.size();
            for (long at = end; at < end + STEP_BYTES; at = paddedBytes) {
                paddedBytes = at + file.write(zeros.clear(), at);
            }
        }
        roomBytes = STEP_BYTES;
    }
}
