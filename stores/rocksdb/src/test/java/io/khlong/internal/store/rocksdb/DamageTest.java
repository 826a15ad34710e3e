package io.khlong.internal.store.rocksdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.Write;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages a store's files in every way. It must then refuse, or else have everything but at most its last commit. */
class DamageTest {
    private static final int PLACES = Integer.getInteger("khlong.damage.places", 3);
    private static final int COMMITS = 90;
    private static final String JOURNAL = "journal-";
    private static final String FULL_SEGMENT = "journal-000000000000000000";

    @TempDir
    private static Path folder;

    private static Path whole;
    private static int copies;

    private enum Damage {
        FLIPPED_BIT((bytes, at) -> overwritten(bytes, at, 1, bytes[at] ^ 16)),
        ZEROED((bytes, at) -> overwritten(bytes, at, 600, 0)),
        OVERWRITTEN((bytes, at) -> overwritten(bytes, at, 600, 0x7F)),
        CUT_SHORT(Arrays::copyOf);

        @SuppressWarnings("ImmutableEnumChecker") // Each is a pure function.
        private final BiFunction<byte[], Integer, byte[]> effect;

        Damage(BiFunction<byte[], Integer, byte[]> effect) {
            this.effect = effect;
        }
    }

    private static byte[] overwritten(byte[] bytes, int at, int length, int value) {
        byte[] changed = bytes.clone();
        Arrays.fill(changed, at, Math.min(bytes.length, at + length), (byte) value);
        return changed;
    }

    /** The first commits lie in a full segment, and RocksDB has flushed more than those. The rest is only in the journal. */
    @BeforeAll
    static void fill() {
        whole = folder.resolve("whole");
        try (RocksDbStore store = open(whole)) {
            commit(store, 0, 30);
        }
        try (RocksDbStore store = open(whole)) {
            store.beginSegment();
            commit(store, 30, 60);
            store.commit(List.of(new Section(0, store.claim(0), List.of(format(1)))));
            commit(store, 60, COMMITS);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {JOURNAL, FULL_SEGMENT, "MANIFEST", "CURRENT", ".sst"})
    void damageIsNeverSilent(String kind) throws IOException {
        String name = fileNamed(kind);
        byte[] bytes = Files.readAllBytes(whole.resolve(name));
        List<String> silent = new ArrayList<>();
        Random random = new Random(1);
        for (Damage damage : Damage.values()) {
            for (int place = 0; place < PLACES; place++) {
                int at = (int) ((place + random.nextDouble()) * bytes.length / PLACES);
                Path copy = copy();
                Files.write(copy.resolve(name), damage.effect.apply(bytes, at));
                if (losesDataSilently(copy)) {
                    silent.add(damage + " at " + at + " of " + bytes.length);
                }
            }
        }
        Path copy = copy();
        Files.delete(copy.resolve(name));
        if (losesDataSilently(copy)) {
            silent.add("missing");
        }
        assertThat(silent).as(name).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aTornLastWriteIsDroppedWhateverIsLeftOfIt(Damage damage) throws IOException {
        Path copy = copy();
        Path log = copy.resolve(fileNamed(JOURNAL));
        byte[] bytes = Files.readAllBytes(log);
        Files.write(log, damage.effect.apply(bytes, bytes.length - 50));

        try (RocksDbStore store = open(copy)) {
            assertThat(store.get(key(COMMITS - 2))).isEqualTo(value(COMMITS - 2));
            assertThat(store.get(key(COMMITS - 1))).isNull();
            commit(store, COMMITS - 1, COMMITS);
        }
        try (RocksDbStore store = open(copy)) {
            assertThat(store.get(key(COMMITS - 1))).isEqualTo(value(COMMITS - 1));
        }
    }

    /** While the store runs, its log ends in zeros that the next commits overwrite. */
    @Test
    void aLogThatWasNeverClosedOpensWholeOrWithoutATornLastWrite() throws IOException {
        Path running = copy();
        try (RocksDbStore store = open(running)) {
            commit(store, COMMITS, 10 * COMMITS);
            Path killed = copyOf(running);
            Path torn = copyOf(running);
            Path damaged = copyOf(running);
            String log = fileNamed(running, JOURNAL);
            byte[] bytes = Files.readAllBytes(running.resolve(log));
            int end = new String(bytes, ISO_8859_1).lastIndexOf("value");
            assertThat(bytes.length - end).isGreaterThan(10_000);
            Files.write(torn.resolve(log), Damage.ZEROED.effect.apply(bytes, end - 50));
            Files.write(damaged.resolve(log), Damage.ZEROED.effect.apply(bytes, end / 10));

            assertHoldsOnly(killed, 10 * COMMITS);
            assertHoldsOnly(torn, 10 * COMMITS - 1);
            assertThatThrownBy(() -> open(damaged)).hasMessageContainingAll("damaged", log);
        }
    }

    @Test
    void aTornWriteInANewStoreIsDroppedThoughNoLaterNoteReachedTheDisk() throws IOException {
        Path fresh = folder.resolve("fresh");
        try (RocksDbStore store = open(fresh)) {
            byte[] synced = Files.readAllBytes(fresh.resolve(ProgressFile.FILE_NAME));
            commit(store, 0, COMMITS);
            Path cut = copyOf(fresh);
            Path log = cut.resolve(fileNamed(cut, JOURNAL));
            int end = Files.readString(log, ISO_8859_1).lastIndexOf("value");
            Files.write(log, Damage.ZEROED.effect.apply(Files.readAllBytes(log), end - 50));
            Files.write(cut.resolve(ProgressFile.FILE_NAME), synced);

            assertHoldsOnly(cut, COMMITS - 1);
        }
    }

    private static void assertHoldsOnly(Path copy, int commits) {
        try (RocksDbStore store = open(copy)) {
            assertThat(IntStream.range(0, commits)).allMatch(n -> Arrays.equals(store.get(key(n)), value(n)));
            assertThat(store.get(key(commits))).isNull();
        }
    }

    @Test
    void aRefusalNamesTheLogAndChangesNoFile() throws IOException {
        Path copy = copy();
        String log = fileNamed(JOURNAL);
        Files.write(copy.resolve(log), Arrays.copyOf(Files.readAllBytes(copy.resolve(log)), 1000));
        Map<Path, String> before = contents(copy);

        assertThatThrownBy(() -> open(copy)).hasMessageContainingAll(copy.toString(), "damaged", log);
        assertThat(contents(copy)).isEqualTo(before);
    }

    @Test
    void aNewerFormatIsRefusedAndChangesNoFile() throws IOException {
        Path copy = copy();
        try (RocksDbStore store = open(copy)) {
            store.commit(List.of(new Section(0, store.claim(0), List.of(format(99)))));
        }
        Map<Path, String> before = contents(copy);

        assertThatThrownBy(() -> open(copy)).hasMessageContainingAll("format 99", "newer release");
        assertThat(contents(copy)).isEqualTo(before);
    }

    @Test
    void anEncryptedFormatIsLeftToTheEngine() throws IOException {
        Path copy = copy();
        byte[] encrypted = "~".repeat(40).getBytes(UTF_8);
        try (RocksDbStore store = open(copy)) {
            store.commit(List.of(new Section(0, store.claim(0), List.of(new Write.Put(Keyspace.FORMAT, encrypted)))));
        }
        try (RocksDbStore store = open(copy)) {
            assertThat(store.get(Keyspace.FORMAT)).isEqualTo(encrypted);
        }
    }

    /** It tries twice, because a supervisor would. */
    private static boolean losesDataSilently(Path copy) {
        for (int start = 0; start < 2; start++) {
            AtomicBoolean running = new AtomicBoolean();
            try (RocksDbStore store = open(copy)) {
                running.set(true);
                store.whenBroken(cause -> running.set(false));
                return !IntStream.range(0, COMMITS - 1).allMatch(n -> Arrays.equals(store.get(key(n)), value(n)));
            } catch (StoreException e) {
                assertThat(e).hasMessageContaining(copy.toString());
                if (running.get()) {
                    return true;
                }
            }
        }
        return false;
    }

    private static RocksDbStore open(Path store) {
        return RocksDbStore.open(store, folder.resolve("native"), new DiskReserve(folder, 0L));
    }

    private static void commit(RocksDbStore store, int from, int to) {
        long epoch = store.claim(0);
        IntStream.range(from, to)
                .forEach(n -> store.commit(List.of(new Section(0, epoch, List.of(new Write.Put(key(n), value(n)))))));
    }

    /** RocksDB flushes after it. */
    private static Write format(int version) {
        return new Write.Put(Keyspace.FORMAT, new Encoder(version).toBytes());
    }

    private static Key key(int n) {
        return Key.of('T').number(n);
    }

    /** Some are large enough to stay in the journal. */
    private static byte[] value(int n) {
        return ("value " + n).repeat(n % 3 == 2 ? 400 : 20).getBytes(UTF_8);
    }

    private static String fileNamed(String part) throws IOException {
        return fileNamed(whole, part);
    }

    private static String fileNamed(Path store, String part) throws IOException {
        return files(store).stream()
                .map(file -> file.getFileName().toString())
                .filter(name -> name.contains(part))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    private static Path copy() throws IOException {
        return copyOf(whole);
    }

    private static Path copyOf(Path store) throws IOException {
        Path copy = Files.createDirectory(folder.resolve("copy-" + copies++));
        for (Path file : files(store)) {
            Files.copy(file, copy.resolve(file.getFileName()));
        }
        return copy;
    }

    private static Map<Path, String> contents(Path store) throws IOException {
        Map<Path, String> contents = new TreeMap<>();
        for (Path file : files(store)) {
            contents.put(file, Files.readString(file, ISO_8859_1));
        }
        return contents;
    }

    private static List<Path> files(Path store) throws IOException {
        try (Stream<Path> files = Files.list(store)) {
            return files.toList();
        }
    }
}
