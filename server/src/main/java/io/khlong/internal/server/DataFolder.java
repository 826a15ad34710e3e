package io.khlong.internal.server;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.store.rocksdb.RocksDbStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The data folder, locked for this process. The operating system frees the lock however the process ends. */
final class DataFolder implements AutoCloseable {
    private final Path path;
    private final FileChannel lockFile;

    private DataFolder(Path path, FileChannel lockFile) {
        this.path = path;
        this.lockFile = lockFile;
    }

    static DataFolder lock(Path path) {
        DataFolder folder;
        try {
            Files.createDirectories(path);
            folder = new DataFolder(
                    path, FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
        } catch (IOException e) {
            throw unwritable(path, e);
        }
        try {
            if (folder.lockFile.tryLock() != null) {
                return folder;
            }
        } catch (IOException e) {
            folder.close();
            throw unwritable(path, e);
        } catch (OverlappingFileLockException e) {
            // Held by this very process, so closing the file here would free the holder's lock too.
            throw locked(path);
        }
        folder.close();
        throw locked(path);
    }

    RocksDbStore openStore() {
        return RocksDbStore.open(path.resolve("store"), path.resolve("native"));
    }

    @Override
    public void close() {
        try {
            lockFile.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static StartException locked(Path path) {
        return new StartException("The data folder " + path + " is locked: another Khlong is using it");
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
