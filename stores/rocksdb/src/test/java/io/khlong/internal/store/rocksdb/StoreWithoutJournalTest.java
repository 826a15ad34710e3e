package io.khlong.internal.store.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.store.Write;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Releases before the journal wrote to RocksDB's own log, and had it keep large values in blob files. */
class StoreWithoutJournalTest {
    private static final int ROWS = 60;
    private static final int FLUSHED_ROWS = 50;

    @TempDir
    private Path folder;

    private Path store;

    @BeforeEach
    void fill() throws RocksDBException {
        store = folder.resolve("store");
        NativeLibrary.load(folder.resolve("native"));
        try (Options options = new Options()
                        .setCreateIfMissing(true)
                        .setCompressionType(CompressionType.NO_COMPRESSION)
                        .setEnableBlobFiles(true);
                FlushOptions andWait = new FlushOptions();
                RocksDB db = RocksDB.open(options, store.toString())) {
            for (int n = 0; n < ROWS; n++) {
                db.put(key(n).bytes(), value(n));
                if (n + 1 == FLUSHED_ROWS) {
                    db.flush(andWait);
                }
            }
            try (ProgressFile progress = new ProgressFile(store, ROWS - 1)) {
                progress.makeSureOfANote();
            }
        }
    }

    @Test
    void itCanBeReadAndOpenedWholeAndGoesOnInAJournal() {
        assertThat(RocksDbStore.<Long>read(store, StoreWithoutJournalTest::soundRows))
                .isEqualTo(ROWS);
        try (RocksDbStore opened = open()) {
            opened.commitOrThrow(new Section(0, opened.claim(0), List.of(new Write.Put(key(ROWS), value(ROWS)))));
        }
        try (RocksDbStore opened = open()) {
            assertThat(soundRows(opened)).isEqualTo(ROWS + 1);
        }
    }

    @Test
    void aTornLastWriteIsDropped() throws IOException {
        flipBit(fileEnding(".log"), 0.99);

        try (RocksDbStore opened = open()) {
            assertThat(soundRows(opened)).isEqualTo(ROWS - 1);
        }
    }

    @Test
    void earlierDamageIsRefused() throws IOException {
        Path log = fileEnding(".log");
        flipBit(log, 0.5);

        assertThatThrownBy(this::open)
                .hasMessageContainingAll("damaged", log.getFileName().toString());
    }

    @Test
    void aBlobFileGoesOnceMostOfItsValuesAreDeleted() throws IOException {
        Path blobs = fileEnding(".blob");
        try (RocksDbStore opened = open()) {
            opened.commitOrThrow(new Section(0, opened.claim(0), List.of(new Write.DeleteRange(key(1), key(ROWS)))));
            opened.reclaimSpaceIfQuiet();
            assertThat(soundRows(opened)).isOne();
        }

        assertThat(blobs).doesNotExist();
    }

    @Test
    void anUpgradeThatCommittedNothingCanBeTakenBackAndMadeAgain() throws IOException, RocksDBException {
        open().close();
        Files.delete(store.resolve(ProgressFile.FILE_NAME));
        try (RocksDB db = RocksDB.open(store.toString())) {
            db.put(key(ROWS).bytes(), value(ROWS));
            try (ProgressFile progress = new ProgressFile(store, db.getLatestSequenceNumber())) {
                progress.makeSureOfANote();
            }
        }

        try (RocksDbStore opened = open()) {
            assertThat(soundRows(opened)).isEqualTo(ROWS + 1);
        }
    }

    private static long soundRows(StoreReader reader) {
        return IntStream.rangeClosed(0, ROWS)
                .filter(n -> Arrays.equals(reader.get(key(n)), value(n)))
                .count();
    }

    private static void flipBit(Path file, double share) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[(int) (bytes.length * share)] ^= 1;
        Files.write(file, bytes);
    }

    private Path fileEnding(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(store)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
        }
    }

    private RocksDbStore open() {
        return RocksDbStore.open(store, folder.resolve("native"), new DiskReserve(folder, 0L));
    }

    private static Key key(int n) {
        return Key.of('T').number(n);
    }

    private static byte[] value(int n) {
        return ("value " + n).repeat(15_000).getBytes(UTF_8);
    }
}
