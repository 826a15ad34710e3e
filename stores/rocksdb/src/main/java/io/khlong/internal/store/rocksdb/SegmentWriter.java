package io.khlong.internal.store.rocksdb;

import com.sun.nio.file.ExtendedOpenOption;
import java.io.EOFException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Appends to one segment, in whole blocks. Small commits overwrite zeros that were put ahead of them: their syncs then
 * need not write the file's size too, which takes as long as the commit itself. Large commits may go past the system's
 * cache, since finding memory for them there costs more than all the rest of a commit.
 */
final class SegmentWriter implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(SegmentWriter.class.getName());
    private static final int BLOCK_BYTES = 4 << 10;
    private static final int BUFFER_BYTES = 1 << 20;
    private static final int PADDING_BYTES = 512 << 10;
    private static final int LARGEST_SMALL_COMMIT = 64 << 10;

    /** Linux caches a file in pieces as large as the writes that made them, and syncs whole pieces. */
    private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(16 << 10);

    private final Path path;
    private final FileChannel file;
    private final ByteBuffer buffer;

    /** What the file has of its last, unfinished block. */
    private byte[] tail = {};

    private long fileBytes;
    private boolean bypassesCache;
    private @Nullable FileChannel uncached;

    /** It starts at the file's start, until it is {@linkplain #cut cut}. */
    SegmentWriter(Path path, ByteBuffer buffer, boolean bypassesCache) throws IOException {
        this.path = path;
        this.file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
        this.buffer = buffer;
        this.bypassesCache = bypassesCache;
    }

    /** One serves any number of writers that take turns. */
    static ByteBuffer newBuffer() {
        return ByteBuffer.allocateDirect(BUFFER_BYTES + BLOCK_BYTES).alignedSlice(BLOCK_BYTES);
    }

    /** The offset is where the last write or cut ended. After a failure, a cut must come next. */
    void write(long offset, long bytes, List<byte[]> pieces) throws IOException {
        if (bytes <= LARGEST_SMALL_COMMIT) {
            if (offset + bytes > fileBytes) {
                pad();
            }
        } else if (bypassesCache) {
            try {
                if (uncached == null) {
                    uncached = FileChannel.open(path, StandardOpenOption.WRITE, ExtendedOpenOption.DIRECT);
                }
                writeTo(uncached, offset, pieces);
                return;
            } catch (IOException | UnsupportedOperationException e) {
                LOG.log(Level.DEBUG, "The file system takes no direct write", e);
                bypassesCache = false;
            }
        }
        writeTo(file, offset, pieces);
    }

    private void writeTo(FileChannel channel, long offset, List<byte[]> pieces) throws IOException {
        long at = offset - tail.length;
        buffer.clear().put(tail);
        for (byte[] piece : pieces) {
            for (int done = 0; done < piece.length; ) {
                int length = Math.min(buffer.remaining(), piece.length - done);
                buffer.put(piece, done, length);
                done += length;
                if (!buffer.hasRemaining()) {
                    at = drain(channel, at);
                }
            }
        }
        byte[] rest = new byte[buffer.position() % BLOCK_BYTES];
        buffer.get(buffer.position() - rest.length, rest);
        buffer.put(ZEROS.slice(0, Math.floorMod(-rest.length, BLOCK_BYTES)));
        fileBytes = Math.max(fileBytes, drain(channel, at));
        tail = rest;
    }

    private long drain(FileChannel channel, long offset) throws IOException {
        long at = offset;
        for (buffer.flip(); buffer.hasRemaining(); ) {
            at += channel.write(buffer, at);
        }
        buffer.clear();
        return at;
    }

    private void pad() {
        ByteBuffer zeros = ZEROS.duplicate();
        try {
            for (long end = fileBytes + PADDING_BYTES; fileBytes < end; ) {
                fileBytes += file.write(zeros.clear().position((int) (fileBytes % zeros.capacity())), fileBytes);
            }
        } catch (IOException e) {
            // As on a full disk, which may still have room for the commit.
            LOG.log(Level.DEBUG, "Cannot extend the journal", e);
        }
    }

    void sync() throws IOException {
        file.force(false);
    }

    /** Drops whatever lies beyond that length, and goes on from there. */
    void cut(long bytes) throws IOException {
        ByteBuffer kept = ByteBuffer.allocate((int) (bytes % BLOCK_BYTES));
        while (kept.hasRemaining()) {
            if (file.read(kept, bytes - kept.remaining()) < 0) {
                throw new EOFException(path + " has been cut short");
            }
        }
        file.truncate(bytes);
        tail = kept.array();
        fileBytes = bytes;
    }

    @Override
    public void close() throws IOException {
        try (file) {
            if (uncached != null) {
                uncached.close();
            }
        }
    }
}
