package io.khlong.internal.server;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.kit.OwnerOnly;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.store.rocksdb.DiskReserve;
import io.khlong.internal.store.rocksdb.RocksDbStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The data folder, locked for this process. The operating system frees the lock however the process ends. */
final class DataFolder implements AutoCloseable {
    /** Closing any handle on the lock file frees the process's lock, so a second server here must not even open it. */
    private static final Set<Path> HELD_HERE = new HashSet<>();

    private final Path path;
    private final FileChannel lockFile;

    private DataFolder(Path path, FileChannel lockFile) {
        this.path = path;
        this.lockFile = lockFile;
    }

    static DataFolder lock(Path path) {
        return lock(path, false);
    }

    /** Keeps servers out, and writes nothing. Null if the folder has no lock file, as a copy of it may not. */
    static @Nullable DataFolder lockForReading(Path path) {
        return Files.exists(path.resolve("lock")) ? lock(path, true) : null;
    }

    private static DataFolder lock(Path path, boolean shared) {
        synchronized (HELD_HERE) {
            try {
                Path real = Files.createDirectories(path).toRealPath();
                if (HELD_HERE.contains(real)) {
                    throw locked(path, shared);
                }
                FileChannel lockFile = shared
                        ? FileChannel.open(real.resolve("lock"), StandardOpenOption.READ)
                        : FileChannel.open(real.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                if (lockFile.tryLock(0, Long.MAX_VALUE, shared) == null) {
                    lockFile.close();
                    throw locked(path, shared);
                }
                HELD_HERE.add(real);
                return new DataFolder(real, lockFile);
            } catch (IOException e) {
                throw unwritable(path, e);
            }
        }
    }

    /** The reserve is as {@link DiskReserve} takes it. */
    RocksDbStore openStore(@Nullable Long reserveBytes) {
        try {
            OwnerOnly.createFolder(path.resolve("store"));
        } catch (IOException e) {
            throw unwritable(path, e);
        }
        return RocksDbStore.open(path.resolve("store"), path.resolve("native"), new DiskReserve(path, reserveBytes));
    }

    @Override
    public void close() {
        synchronized (HELD_HERE) {
            HELD_HERE.remove(path);
            try {
                lockFile.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static StartException locked(Path path, boolean forReading) {
        return new StartException("The data folder " + path + " is locked: another Khlong is using it"
                + (forReading ? ". To export a running server, give --endpoint" : ""));
    }

    private static StartException unwritable(Path path, IOException cause) {
        String reason;
        if (cause instanceof AccessDeniedException) {
            reason = "permission denied";
        } else if (cause instanceof FileAlreadyExistsException) {
            reason = "it is not a folder";
        } else if (cause instanceof FileSystemException refusal) {
            reason = requireNonNullElse(refusal.getReason(), "it cannot be created");
        } else {
            reason = cause.getMessage();
        }
        return new StartException("Cannot write to the data folder " + path + ": " + reason, cause);
    }
}
