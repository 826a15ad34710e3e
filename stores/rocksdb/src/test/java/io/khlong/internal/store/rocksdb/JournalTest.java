package io.khlong.internal.store.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.MemoryStore;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.store.Write;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The journal's segments, through the store. */
class JournalTest {
    private static final int SEEDS = Integer.getInteger("khlong.journal.seeds", 3);
    private static final int KEYS = 60;
    private static final int LARGE = 100_000;

    @TempDir
    private Path folder;

    private static IntStream seeds() {
        return IntStream.range(0, SEEDS);
    }

    /** A close flushes nothing of so small a store, so each start replays as after a kill. */
    @ParameterizedTest
    @MethodSource("seeds")
    void itAgreesWithAMapWhateverIsCleanedOrReplayed(int seed) throws IOException {
        Random random = new Random(seed);
        MemoryStore model = new MemoryStore();
        Path path = folder.resolve("store");
        for (int life = 0; life < 4; life++) {
            try (RocksDbStore store = open(path)) {
                assertSame(store, model, random);
                for (int step = 0; step < 60; step++) {
                    Write[] writes = Stream.generate(() -> anyWrite(random))
                            .limit(1 + random.nextInt(8))
                            .toArray(Write[]::new);
                    commit(store, writes);
                    commit(model, writes);
                    switch (random.nextInt(20)) {
                        case 0 -> store.beginSegment();
                        case 1 -> store.reclaimSpaceIfQuiet();
                        case 2 -> commit(store, new Write.Put(Keyspace.FORMAT, new Encoder(1).toBytes()));
                        default -> {}
                    }
                }
                assertSame(store, model, random);
            }
            assertThat(RocksDbStore.<Boolean>read(path, reader -> assertSame(reader, model, random)))
                    .isTrue();
        }
    }

    private static Write anyWrite(Random random) {
        int n = random.nextInt(KEYS);
        int[] sizes = {0, 24, 300, 2_048, 9_000, 300_000};
        return switch (random.nextInt(12)) {
            case 0 -> new Write.DeleteRange(key(n), key(n + 1 + random.nextInt(9)));
            case 1, 2, 3 -> new Write.Delete(key(n));
            case 4 -> new Write.Put(key(n), new PayloadPointer(random.nextInt(9_999), 10, 0).encode());
            default -> new Write.Put(key(n), noise(random.nextInt(), sizes[random.nextInt(sizes.length)]));
        };
    }

    private static boolean assertSame(StoreReader store, StoreReader model, Random random) {
        for (int n = 0; n < KEYS; n++) {
            assertThat(Arrays.equals(store.get(key(n)), model.get(key(n))))
                    .as("key %d", n)
                    .isTrue();
            int rows = 1 + random.nextInt(9);
            int bytes = 1 + random.nextInt(20_000);
            assertThat(show(store.scan(key(n), key(n + 12), rows, bytes)))
                    .isEqualTo(show(model.scan(key(n), key(n + 12), rows, bytes)));
        }
        return true;
    }

    private static String show(Scan scan) {
        return scan.rows().stream()
                        .map(row -> row.key() + "=" + PayloadPointer.checksumOf(row.value()))
                        .toList()
                + " " + scan.resumeAt();
    }

    @Test
    void aSnapshotKeepsTheSegmentsThatItNeedsAndNoOthers() {
        try (RocksDbStore store = open(folder.resolve("store"))) {
            putLarge(store, 0, 50);
            byte[] seen = store.atOneMoment(snapshot -> {
                store.beginSegment();
                putLarge(store, 50, 150);
                commit(store, new Write.DeleteRange(key(0), key(150)));
                clean(store);
                assertThat(journalBytes()).isBetween(50L * LARGE, 60L * LARGE);
                return snapshot.get(key(7));
            });
            assertThat(seen).isEqualTo(noise(7, LARGE));

            clean(store);
            assertThat(journalBytes()).isLessThan(10L * LARGE);
        }
    }

    @Test
    void movingSurvivorsNeitherHidesAValueNorBringsOneBack() {
        try (RocksDbStore store = open(folder.resolve("store"))) {
            putLarge(store, 0, KEYS);
            CompletableFuture<Void> moving =
                    CompletableFuture.runAsync(() -> IntStream.range(0, 5).forEach(round -> store.eraseOldValues()));
            int[] versions = IntStream.range(0, KEYS).toArray();
            for (int version = KEYS; !moving.isDone(); version++) {
                int n = version * 7 % KEYS;
                assertThat(Arrays.equals(store.get(key(n)), noise(versions[n], LARGE)))
                        .isTrue();
                versions[n] = version;
                commit(store, new Write.Put(key(n), noise(version, LARGE)));
            }
            moving.join();
            assertThat(IntStream.range(0, KEYS))
                    .allMatch(n -> Arrays.equals(store.get(key(n)), noise(versions[n], LARGE)));
        }
    }

    @Test
    void theSpaceOfThreeInterleavedQueuesOfFourComesBack() {
        try (RocksDbStore store = open(folder.resolve("store"))) {
            putLarge(store, 0, 128);
            store.beginSegment();
            commit(
                    store,
                    IntStream.range(0, 128)
                            .filter(n -> n % 4 != 1)
                            .mapToObj(n -> new Write.Delete(key(n)))
                            .toArray(Write[]::new));
            // A sample can be unlucky.
            IntStream.range(0, 5).forEach(round -> {
                commit(store, new Write.Delete(key(0)));
                clean(store);
            });

            assertThat(journalBytes()).isLessThan(40L * LARGE);
            assertThat(store.get(key(5))).isEqualTo(noise(5, LARGE));
        }
    }

    @Test
    void aSegmentThatACrashLeftBehindIsDeleted() throws IOException {
        Path path = folder.resolve("store");
        Path first = path.resolve(SegmentFiles.nameOf(0));
        byte[] bytes;
        try (RocksDbStore store = open(path)) {
            putLarge(store, 0, 50);
            bytes = Files.readAllBytes(first);
            commit(store, new Write.DeleteRange(key(0), key(50)));
            clean(store);
        }
        Files.write(first, bytes, StandardOpenOption.CREATE_NEW);

        try (RocksDbStore store = open(path)) {
            clean(store);
            assertThat(first).doesNotExist();
        }
    }

    @Test
    void anEmptySegmentThatWasNeverUsedHidesNothing() throws IOException {
        Path path = folder.resolve("store");
        try (RocksDbStore store = open(path)) {
            putLarge(store, 0, 3);
        }
        Path unused = Files.createFile(path.resolve(SegmentFiles.nameOf(LARGE)));

        assertThat(RocksDbStore.<byte[]>read(path, reader -> reader.get(key(2))))
                .isEqualTo(noise(2, LARGE));
        try (RocksDbStore store = open(path)) {
            assertThat(store.get(key(2))).isEqualTo(noise(2, LARGE));
            assertThat(unused).doesNotExist();
        }
    }

    @Test
    void commitsGoOnInTheOldSegmentWhileNoNewOneCanBeMade() throws IOException {
        Path path = folder.resolve("store");
        try (RocksDbStore store = open(path)) {
            putLarge(store, 0, 1);
        }
        try (RocksDbStore store = open(path)) {
            Files.createDirectory(path.resolve(SegmentFiles.nameOf(journalBytes())));
            store.beginSegment();
            putLarge(store, 1, 3);
        }
        try (RocksDbStore store = open(path)) {
            assertThat(IntStream.range(0, 3)).allMatch(n -> Arrays.equals(store.get(key(n)), noise(n, LARGE)));
        }
    }

    @Test
    void damageIsToldFromATornWriteWithoutTheProgressFile() throws IOException {
        Path path = folder.resolve("store");
        try (RocksDbStore store = open(path)) {
            putLarge(store, 0, 2);
        }
        Files.delete(path.resolve(ProgressFile.FILE_NAME));
        Path segment = path.resolve(SegmentFiles.nameOf(0));
        byte[] bytes = Files.readAllBytes(segment);
        Arrays.fill(bytes, 0, 100, (byte) 0);
        Files.write(segment, bytes);

        assertThatThrownBy(() -> open(path)).hasMessageContainingAll("damaged", SegmentFiles.nameOf(0));
    }

    /** The first check finds the store busy. */
    private static void clean(RocksDbStore store) {
        store.reclaimSpaceIfQuiet();
        store.reclaimSpaceIfQuiet();
    }

    private long journalBytes() {
        return Arrays.stream(folder.resolve("store").toFile().listFiles())
                .filter(file -> file.getName().startsWith("journal-"))
                .mapToLong(File::length)
                .sum();
    }

    private RocksDbStore open(Path store) {
        return RocksDbStore.open(store, folder.resolve("native"), new DiskReserve(folder, 0L));
    }

    private static void putLarge(Store store, int from, int to) {
        IntStream.range(from, to).forEach(n -> commit(store, new Write.Put(key(n), noise(n, LARGE))));
    }

    private static void commit(Store store, Write... writes) {
        store.commitOrThrow(new Section(0, store.claim(0), List.of(writes)));
    }

    private static Key key(int n) {
        return Key.of('T').number(n);
    }

    private static byte[] noise(int seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }
}
