package io.khlong.internal.system.upgrade;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** What one release wrote: its store, an export of that, and the notes of what it told its clients. */
record Fixture(Path folder) {
    static final Path ALL = Path.of("src", "test", "fixtures");
    private static final String KEY_FILE = "key.txt";

    Path notesFile() {
        return folder.resolve("notes.properties");
    }

    Path exportFile() {
        return folder.resolve("export.khlong");
    }

    /** Null unless the fixture is encrypted. */
    Path keyFile() {
        return Files.exists(folder.resolve(KEY_FILE)) ? folder.resolve(KEY_FILE) : null;
    }

    /** Makes this an encrypted fixture. The key guards nothing but test data. */
    void addKey() throws IOException {
        Files.writeString(folder.resolve(KEY_FILE), "0123456789abcdef".repeat(4) + "\n");
    }

    Properties notes() throws IOException {
        try (Reader in = Files.newBufferedReader(notesFile())) {
            Properties notes = new Properties();
            notes.load(in);
            return notes;
        }
    }

    void pack(Path data) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("store.zip")));
                Stream<Path> files = Files.list(data.resolve("store"))) {
            for (Path file : files.sorted().toList()) {
                String name = file.getFileName().toString();
                // RocksDB's diagnostics name the machine.
                if (!name.startsWith("LOG")) {
                    zip.putNextEntry(new ZipEntry(name));
                    Files.copy(file, zip);
                }
            }
        }
    }

    void unpack(Path data) throws IOException {
        Path store = Files.createDirectories(data.resolve("store"));
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(folder.resolve("store.zip")))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Files.copy(zip, store.resolve(entry.getName()));
            }
        }
    }

    @Override
    public String toString() {
        return folder.getFileName().toString();
    }
}
