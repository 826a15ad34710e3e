package io.khlong.internal.server;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.transfer.ExportFile;
import io.khlong.internal.engine.transfer.Import;
import io.khlong.internal.kit.FileErrors;
import io.khlong.internal.plugin.cli.ProgressBar;
import io.khlong.internal.plugin.config.StartException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Moves a store's data to a file and back. Each method returns a line for the operator. */
public final class Transfers {
    /** Stands for standard output or input. */
    private static final Path STANDARD_STREAM = Path.of("-");

    private Transfers() {}

    public static String export(OfflineStore source, Path file, ProgressBar progress) {
        progress.begin("Exporting");
        long rows = source.read(store -> {
            Import.requireFinished(store);
            if (store.get(Keyspace.FORMAT) == null) {
                throw new StartException("There is no data in " + source);
            }
            return writeTo(file, progress, out -> ExportFile.write(store, out));
        });
        return "Exported " + rows + " records from " + source + ".";
    }

    interface Writing {
        long to(OutputStream out) throws IOException;
    }

    static long writeTo(Path file, ProgressBar progress, Writing writing) {
        try {
            return file.equals(STANDARD_STREAM)
                    ? writing.to(progress.following(new FileOutputStream(FileDescriptor.out)))
                    : writeWhole(writing, file.toAbsolutePath(), progress);
        } catch (IOException e) {
            throw new StartException("Cannot write " + file + ": " + FileErrors.reasonOf(e), e);
        }
    }

    /** The file is for its owner alone, and replaces an earlier backup only when it is complete and on disk. */
    private static long writeWhole(Writing writing, Path file, ProgressBar progress) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new IOException("it is not a plain file; give - to write to standard output");
        }
        Path partial = Files.createTempFile(requireNonNull(file.getParent()), "khlong-export", ".partial");
        // For Ctrl-C.
        partial.toFile().deleteOnExit();
        try {
            long rows;
            try (FileChannel channel = FileChannel.open(partial, StandardOpenOption.WRITE)) {
                rows = writing.to(progress.following(Channels.newOutputStream(channel)));
                channel.force(true);
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            return rows;
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Says what {@link #importInto} would do. */
    public static String checkImport(OfflineStore target, Path file, boolean replace, ProgressBar progress) {
        long rows = check(file, progress);
        boolean replaces = target.exists() && target.read(store -> replacesData(target, store, replace));
        return "Would import " + rows + " records into " + target + (replaces ? ", and discard what it holds." : ".");
    }

    private static long check(Path file, ProgressBar progress) {
        progress.begin("Checking");
        return reading(file, progress, in -> ExportFile.read(in, row -> {}));
    }

    private static boolean replacesData(OfflineStore target, StoreReader store, boolean allowed) {
        boolean replaces = Import.wouldReplaceData(store);
        if (replaces && !allowed) {
            throw new StartException(target + " already holds data; add --replace to discard that");
        }
        return replaces;
    }

    public static String importInto(OfflineStore target, Path file, boolean replace, ProgressBar progress) {
        if (!file.equals(STANDARD_STREAM) && Files.isRegularFile(file)) {
            // A first pass, so that a damaged file destroys nothing.
            check(file, progress);
        }
        progress.begin("Importing");
        long rows = reading(
                file,
                progress,
                in -> target.change(store -> {
                    if (!replace) {
                        replacesData(target, store, false);
                    }
                    try {
                        return Import.run(in, store);
                    } catch (IOException e) {
                        throw unreadable(file, e);
                    }
                }));
        return "Imported " + rows + " records into " + target + ".";
    }

    private interface Reading {
        long from(InputStream in) throws IOException;
    }

    private static long reading(Path file, ProgressBar progress, Reading reading) {
        try (InputStream in = file.equals(STANDARD_STREAM) ? System.in : Files.newInputStream(file)) {
            return reading.from(progress.following(in, file.equals(STANDARD_STREAM) ? 0 : Files.size(file)));
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private static StartException unreadable(Path file, IOException cause) {
        return new StartException("Cannot import " + file + ": " + FileErrors.reasonOf(cause), cause);
    }
}
