package io.khlong.internal.engine;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** The names in a folder, which a sync of its files does not cover. */
public final class FolderEntries {
    private FolderEntries() {}

    /** Makes them durable. Windows has no call for that. */
    public static void sync(Path folder) throws IOException {
        if (File.separatorChar == '/') {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            }
        }
    }
}
