package io.khlong.internal.store.rocksdb;

import io.khlong.internal.engine.store.Space;
import io.khlong.internal.engine.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps room on the store's disk, because deleting data takes space before it returns any. It measures what is free, so
 * that new data can be refused in time. Against other programs that fill the disk it holds a ballast file, which it
 * gives up when the store cannot go on without the room.
 */
public final class DiskReserve {
    static final long LARGEST_WRITE_BUFFER_BYTES = 32 << 20;

    private static final System.Logger LOG = System.getLogger(DiskReserve.class.getName());
    private static final long MIB = 1 << 20;
    private static final long LARGEST_DEFAULT_BYTES = 1024 * MIB;

    /** Two flushes, and a compaction of four into the first level. */
    private static final int WRITE_BUFFERS_IN_RESERVE = 8;

    private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final String ADVICE =
            "The server's disk is nearly full, so it takes no new data until more is free than its"
                    + " --disk-reserve. Consume, purge or delete messages, or make room on the disk.";

    private final File folder;
    private final Path ballast;
    private final long writeBufferBytes;
    private final long reserveBytes;
    private final long ballastBytes;
    private volatile Space space;
    private volatile long usedBytes;
    private long unmeasuredBytes;
    private long warnAtNanos = System.nanoTime();
    private boolean warned;

    /**
     * Gives up the ballast at once if the store could not be opened otherwise.
     *
     * @param reserveBytes null for a size that suits the disk, and zero for neither a reserve nor a ballast
     */
    public DiskReserve(Path dataFolder, @Nullable Long reserveBytes) {
        Path store = dataFolder.resolve("store");
        this.folder = (Files.isDirectory(store) ? store : dataFolder).toFile();
        this.ballast = dataFolder.resolve("ballast");
        long diskBytes = folder.getTotalSpace();
        this.writeBufferBytes = Math.max(2 * MIB, Math.min(diskBytes / 40, LARGEST_WRITE_BUFFER_BYTES));
        long suitable = Math.max(
                WRITE_BUFFERS_IN_RESERVE * writeBufferBytes, Math.min(diskBytes / 1000, LARGEST_DEFAULT_BYTES));
        this.reserveBytes = reserveBytes == null ? suitable : reserveBytes;
        if (this.reserveBytes >= diskBytes && diskBytes > 0) {
            throw new StoreException(
                    "The --disk-reserve of " + this.reserveBytes / MIB + " MiB is no less than the " + diskBytes / MIB
                            + " MiB of the disk that holds " + dataFolder + ", so no message could be stored");
        }
        this.ballastBytes = this.reserveBytes == 0 ? 0 : 2 * writeBufferBytes + 8 * MIB;
        this.space = read();
        makeRoom();
    }

    /** A small disk gets smaller buffers and files, so that it needs a smaller reserve. */
    long writeBufferBytes() {
        return writeBufferBytes;
    }

    Space space() {
        return space;
    }

    /** Whether too little is free for the store to flush its buffers. */
    boolean isTight() {
        return space.freeBytes() < ballastBytes;
    }

    /** Only the journal calls it. A fast writer could use up the reserve between two checks. */
    void written(long bytes) {
        unmeasuredBytes += bytes;
        if (unmeasuredBytes >= MIB) {
            unmeasuredBytes = 0;
            space = read();
        }
    }

    /**
     * Frees the ballast just before the store needs room. If it went earlier, whatever is filling the disk would take
     * that space too.
     */
    synchronized void makeRoom() {
        space = read();
        if (isTight() && ballast.toFile().delete()) {
            LOG.log(
                    Level.WARNING,
                    "The disk is full. Its ballast, " + ballast + ", has been deleted so that the store can go on");
            space = read();
        }
    }

    /** Frees only enough of the ballast for a commit of that size, and returns whether there was any. */
    synchronized boolean release(long bytes) {
        long held = ballast.toFile().length();
        try (FileChannel file = FileChannel.open(ballast, StandardOpenOption.WRITE)) {
            file.truncate(Math.max(0, held - bytes - MIB));
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "Cannot shorten " + ballast, e);
            return false;
        }
        return held > 0;
    }

    boolean lacksRoomFor(long bytes) {
        return folder.getUsableSpace() < bytes + MIB;
    }

    /** Measures the disk, tells of a change, and grows the ballast by a step. */
    synchronized void check(long storeBytes) {
        usedBytes = storeBytes;
        space = read();
        boolean low = space.level() != Space.Level.AMPLE;
        if (low && !warned && System.nanoTime() - warnAtNanos >= 0) {
            warned = true;
            warnAtNanos = System.nanoTime() + QUIET_NANOS;
            LOG.log(
                    Level.WARNING,
                    "Only " + space.freeBytes() / MIB
                            + " MiB of the disk is free, which is less than the --disk-reserve of " + reserveBytes / MIB
                            + " MiB. New data is refused until there is room");
        } else if (!low && warned) {
            warned = false;
            LOG.log(Level.INFO, "The disk has room again, and new data is accepted");
        }
        long missing = ballastBytes - ballast.toFile().length();
        if (missing > 0 && space.freeBytes() - missing >= Math.max(reserveBytes, ballastBytes)) {
            growBallast(Math.min(missing, 24 * MIB));
        } else if (ballastBytes == 0) {
            var unused = ballast.toFile().delete();
        }
    }

    private void growBallast(long bytes) {
        // Random, or a file system that compresses would store next to nothing.
        byte[] block = new byte[(int) MIB];
        ThreadLocalRandom.current().nextBytes(block);
        try (OutputStream out = Files.newOutputStream(ballast, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            for (long left = bytes; left > 0; left -= block.length) {
                out.write(block, 0, (int) Math.min(left, block.length));
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "Cannot write " + ballast, e);
        }
    }

    private Space read() {
        return new Space(usedBytes, folder.getUsableSpace(), reserveBytes, ADVICE);
    }
}
