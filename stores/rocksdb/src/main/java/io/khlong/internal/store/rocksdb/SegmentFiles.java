package io.khlong.internal.store.rocksdb;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.FolderEntries;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.NavigableSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The journal's files. Any thread may read payloads from them, and a file is not deleted while one might. */
final class SegmentFiles {
    private static final Pattern NAME = Pattern.compile("journal-(\\d{18})\\.log");

    /** A file is there but cannot be opened now, as when too many are open. That is no damage. */
    static final class NotOpenedException extends IOException {
        private static final long serialVersionUID = 1;

        NotOpenedException(IOException cause) {
            super(cause.getMessage(), cause);
        }
    }

    private final Path folder;
    private final NavigableSet<Long> addresses = new ConcurrentSkipListSet<>();

    /** These may be left of attempts to begin a segment, after which the old one went on over their addresses. */
    private final Set<Long> foundEmpty = new HashSet<>();

    private final Set<Reading> readings = ConcurrentHashMap.newKeySet();
    private final AtomicLong readingsBegun = new AtomicLong();
    private final AtomicLong bytesRead = new AtomicLong();

    SegmentFiles(Path folder) throws IOException {
        this.folder = folder;
        try (Stream<Path> files = Files.list(folder)) {
            files.forEach(file -> {
                Matcher name = NAME.matcher(file.getFileName().toString());
                if (name.matches()) {
                    long address = Long.parseLong(name.group(1));
                    if (sizeOf(address) == 0) {
                        foundEmpty.add(address);
                    } else {
                        add(address);
                    }
                }
            });
        }
    }

    static String nameOf(long address) {
        String digits = Long.toString(address);
        return "journal-" + "0".repeat(18 - digits.length()) + digits + ".log";
    }

    Path folder() {
        return folder;
    }

    Path pathOf(long address) {
        return folder.resolve(nameOf(address));
    }

    NavigableSet<Long> addresses() {
        return Collections.unmodifiableNavigableSet(addresses);
    }

    /** Zero if the file is missing. */
    long sizeOf(long address) {
        return pathOf(address).toFile().length();
    }

    /** Makes an empty file that a power cut cannot take away. Payloads are looked for in it once it has been added. */
    void create(long address) throws IOException {
        Files.write(pathOf(address), new byte[0]);
        FolderEntries.sync(folder);
    }

    void add(long address) {
        addresses.add(address);
    }

    void delete(long address) throws IOException {
        Files.deleteIfExists(pathOf(address));
        addresses.remove(address);
    }

    /** Comes once the segment to go on with is known, which may itself be empty. */
    void deleteEmptyBut(long openAddress) throws IOException {
        add(openAddress);
        for (long address : foundEmpty) {
            if (address != openAddress) {
                delete(address);
            }
        }
    }

    /** Of payloads, since the last call. */
    long takeBytesRead() {
        return bytesRead.getAndSet(0);
    }

    /** A moment, for {@link #mayBeRead}. */
    long now() {
        return readingsBegun.get();
    }

    /** Whether a reader may still have a pointer into a segment that RocksDB has had none into since that moment. */
    boolean mayBeRead(long address, long unusedSince) {
        return readings.stream().anyMatch(reading -> reading.number <= unusedSince && address < reading.journalEnd);
    }

    /** Comes before RocksDB is asked for pointers. */
    Reading beginReading() {
        Reading reading = new Reading(readingsBegun.incrementAndGet());
        readings.add(reading);
        return reading;
    }

    /** One thread's reads. No file stays open after them, since a large store has tens of thousands. */
    final class Reading implements AutoCloseable {
        private final long number;
        private volatile long journalEnd = Long.MAX_VALUE;
        private @Nullable RandomAccessFile file;
        private long fileAddress = -1;

        private Reading(long number) {
            this.number = number;
        }

        /** It will follow no pointer to a segment that is begun from now on, so those can come and go meanwhile. */
        void limitToPresentSegments() {
            journalEnd = addresses.last() + 1;
        }

        /** Takes what RocksDB holds for a key. */
        byte[] valueOf(byte[] stored) throws IOException {
            PayloadPointer payload = PayloadPointer.decode(stored);
            if (payload == null) {
                return stored;
            }
            RandomAccessFile holder = open(requireNonNullElse(addresses.floor(payload.address()), 0L));
            byte[] value = new byte[payload.length()];
            try {
                holder.seek(payload.address() - fileAddress);
                holder.readFully(value);
            } catch (IOException e) {
                throw new IOException(nameOf(fileAddress) + " cannot be read, or is cut short: " + e, e);
            }
            if (!payload.isAt(value, 0)) {
                throw new IOException(nameOf(fileAddress) + " has a value with the wrong checksum");
            }
            bytesRead.addAndGet(value.length);
            return value;
        }

        private RandomAccessFile open(long address) throws IOException {
            if (file == null || address != fileAddress) {
                closeFile();
                try {
                    file = new RandomAccessFile(pathOf(address).toFile(), "r");
                } catch (FileNotFoundException e) {
                    throw Files.exists(pathOf(address)) ? new NotOpenedException(e) : e;
                }
                fileAddress = address;
            }
            return file;
        }

        private void closeFile() throws IOException {
            RandomAccessFile open = file;
            file = null;
            if (open != null) {
                open.close();
            }
        }

        @Override
        public void close() throws IOException {
            readings.remove(this);
            closeFile();
        }
    }
}
