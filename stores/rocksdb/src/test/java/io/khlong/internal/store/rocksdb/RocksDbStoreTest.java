package io.khlong.internal.store.rocksdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreContract;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.Write;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RocksDbStoreTest extends StoreContract {
    @TempDir
    private Path folder;

    @Override
    protected Store openStore() {
        return RocksDbStore.open(folder.resolve("store"), folder.resolve("native"), new DiskReserve(folder, 0L));
    }

    @Test
    void erasingLeavesNoReplacedValueInAnyFile() throws IOException {
        // Large values stay in the journal, where one live value would keep a whole file.
        commit(put(1, "replaced"), put(2, "replaced".repeat(1_000)), put(3, "kept".repeat(1_000)));
        ((RocksDbStore) store).eraseOldValues();
        commit(put(1, "new"), put(2, "new"), put(4, "replaced"), new Write.Delete(key(4)));

        ((RocksDbStore) store).eraseOldValues();

        assertThat(store.get(key(3))).hasSize(4_000);
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> file.toString().matches(".*\\.(sst|log)")))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain("replaced"));
        }
    }

    @Test
    void whatWasCommittedIsThereAfterReopening() {
        commit(put(1, "kept"), put(2, "deleted"));
        commit(new Write.Delete(key(2)));

        close();
        open();

        assertThat(store.get(key(1))).asString(UTF_8).isEqualTo("kept");
        assertThat(store.get(key(2))).isNull();
        assertThat(store.mayContain(key(1))).isTrue();
    }

    @Test
    void aTornLastWriteIsDropped() throws IOException {
        commit(put(1, "whole"));
        commit(put(2, "torn".repeat(100)));
        close();
        try (FileChannel log = FileChannel.open(writeAheadLog(), StandardOpenOption.WRITE)) {
            log.truncate(log.size() - 10);
        }

        open();

        assertThat(store.get(key(1))).asString(UTF_8).isEqualTo("whole");
        assertThat(store.get(key(2))).isNull();
    }

    @Test
    void damageBeforeTheLastWriteStopsEveryStartUntilItIsRepaired() throws IOException {
        LongStream.range(0, 20).forEach(n -> commit(put(n, "value".repeat(100))));
        close();
        Path log = writeAheadLog();
        byte[] whole = Files.readAllBytes(log);
        byte[] damaged = whole.clone();
        damaged[damaged.length / 2 + 100] ^= 1;
        Files.write(log, damaged);

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(this::open).isInstanceOf(StoreException.class).hasMessageContaining(folder.toString());
        }

        Files.write(log, whole);
        open();
        assertThat(store.get(key(19))).isNotNull();
    }

    /** Large values lie in the journal, and small ones among the keys. */
    @ParameterizedTest
    @CsvSource({"false, 100000", "true, 100000", "false, 1000", "true, 1000"})
    void theSpaceOfDeletedDataIsReturnedWhenTheStoreIsQuiet(boolean byRange, int valueBytes) throws IOException {
        int count = 20_000_000 / valueBytes;
        commit(LongStream.range(0, count)
                .mapToObj(n -> put(n, "x".repeat(valueBytes)))
                .toArray(Write[]::new));
        ((RocksDbStore) store).reclaimSpaceIfQuiet();
        ((RocksDbStore) store).reclaimSpaceIfQuiet();
        close();
        open();
        assertThat(bytesOnDisk()).isGreaterThan(20_000_000);

        if (byRange) {
            commit(new Write.DeleteRange(key(1), key(count)));
        } else {
            commit(LongStream.range(1, count)
                    .mapToObj(n -> new Write.Delete(key(n)))
                    .toArray(Write[]::new));
        }
        // The first check finds the store busy with many deletes.
        ((RocksDbStore) store).reclaimSpaceIfQuiet();
        ((RocksDbStore) store).reclaimSpaceIfQuiet();
        close();
        open();

        assertThat(bytesOnDisk()).isLessThan(1_000_000);
        assertThat(store.get(key(0))).hasSize(valueBytes);
    }

    @ParameterizedTest
    @CsvSource({"100000, .log", "1000, .sst"})
    void smallDeletesDoNotMakeItRewriteALargeBacklog(int valueBytes, String fileType) throws IOException {
        commit(LongStream.range(0, 10_000_000 / valueBytes)
                .mapToObj(n -> put(n, "x".repeat(valueBytes)))
                .toArray(Write[]::new));
        ((RocksDbStore) store).beginSegment();
        ((RocksDbStore) store).reclaimSpaceIfQuiet();
        List<Path> before = files().stream()
                .filter(file -> file.toString().endsWith(fileType))
                .toList();

        Key elsewhere = Key.of('U');
        LongStream.range(0, 200)
                .forEach(n ->
                        commit(new Write.Put(elsewhere.number(n), new byte[1]), new Write.Delete(elsewhere.number(n))));
        ((RocksDbStore) store).reclaimSpaceIfQuiet();

        assertThat(before).isNotEmpty().isSubsetOf(files());
    }

    private Path writeAheadLog() throws IOException {
        return files().stream()
                .filter(file -> file.toString().endsWith(".log"))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    private long bytesOnDisk() throws IOException {
        return files().stream().mapToLong(file -> file.toFile().length()).sum();
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("store"))) {
            return files.toList();
        }
    }
}
