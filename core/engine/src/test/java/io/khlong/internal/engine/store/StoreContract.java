package io.khlong.internal.engine.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every {@link Store} must do. Each implementation's test extends this. */
public abstract class StoreContract {
    private static final Key SPACE = Key.of('T');

    protected Store store;
    private long epoch;

    protected abstract Store openStore();

    @BeforeEach
    protected void open() {
        store = openStore();
        epoch = store.claim(1);
    }

    @AfterEach
    protected void close() {
        store.close();
    }

    @Test
    protected void writesApplyInOrder() {
        commit(put(1, "old"), put(2, "gone"), put(1, "new"), new Write.Delete(key(2)), put(3, ""));

        assertThat(store.get(key(1))).asString(UTF_8).isEqualTo("new");
        assertThat(store.get(key(2))).isNull();
        assertThat(store.get(key(3))).isEmpty();
    }

    @Test
    protected void aRangeDeleteSparesItsEndAndLaterWrites() {
        commit(put(1, "a"), put(2, "b"), put(3, "c"), put(4, "d"));
        commit(new Write.DeleteRange(key(2), key(4)), put(3, "again"));

        assertThat(values(scan(0, 9, 10, 100))).containsExactly("a", "again", "d");
    }

    @Test
    protected void aScanIncludesItsStartButNotItsEnd() {
        commit(put(1, "a"), put(2, "b"), put(3, "c"), put(4, "d"));

        Scan scan = scan(2, 4, 10, 100);
        assertThat(values(scan)).containsExactly("b", "c");
        assertThat(scan.resumeAt()).isNull();
        assertThat(scan(2, 2, 10, 100).rows()).isEmpty();
    }

    @Test
    protected void aScanStopsAtEitherLimitAndSaysWhereToResume() {
        commit(put(1, "aaa"), put(2, "bbb"), put(3, "ccc"));

        assertThat(values(scan(0, 9, 10, 1))).as("one row, however large").containsExactly("aaa");
        assertThat(values(scan(0, 9, 10, 4))).containsExactly("aaa", "bbb");
        Scan first = scan(0, 9, 2, 100);
        assertThat(values(first)).containsExactly("aaa", "bbb");
        assertThat(values(store.scan(first.resumeAt(), key(9), 2, 100))).containsExactly("ccc");
    }

    @Test
    protected void severalRangesAreScannedAsEachWouldBe() {
        commit(put(1, "aaa"), put(2, "b"), put(3, "c"), put(4, "d"), put(7, "long enough"), put(8, "h"));
        List<Scan.Range> ranges = List.of(
                new Scan.Range(key(2), key(4)),
                new Scan.Range(key(5), key(6)),
                new Scan.Range(key(0), key(9)),
                new Scan.Range(key(7), key(9)));

        List<Scan> scans = store.scanAll(ranges, 3, 10);

        assertThat(scans)
                .extracting(StoreContract::values)
                .containsExactly(List.of("b", "c"), List.of(), List.of("aaa", "b", "c"), List.of("long enough"));
        assertThat(scans)
                .extracting(Scan::resumeAt)
                .containsExactly(null, null, key(3).successor(), key(7).successor());
    }

    @Test
    protected void aPreparedSectionIsStoredLikeAnyOther() {
        Section prepared =
                store.prepare(new Section(1, epoch, List.of(put(1, "a"), put(2, "b"), new Write.Delete(key(1)))));

        store.commit(List.of(prepared, new Section(1, epoch, List.of(put(3, "c")))));

        assertThat(values(scan(0, 9, 10, 100))).containsExactly("b", "c");
    }

    @Test
    protected void bytesSortAsUnsigned() {
        commit(put(0x80, "high"), put(0x7F, "low"), put(-1, "highest"));

        assertThat(values(store.scan(SPACE, SPACE.prefixEnd(), 10, 100))).containsExactly("low", "high", "highest");
    }

    @Test
    protected void anOldEpochIsFencedWhileOtherPartitionsCommit() {
        long other = store.claim(2);
        assertThat(store.claim(1)).isGreaterThan(epoch);

        List<CommitOutcome> outcomes = store.commit(List.of(
                new Section(1, epoch, List.of(put(1, "stale"))), new Section(2, other, List.of(put(2, "fresh")))));

        assertThat(outcomes).containsExactly(CommitOutcome.FENCED, CommitOutcome.DURABLE);
        assertThat(values(scan(0, 9, 10, 100))).containsExactly("fresh");
    }

    @Test
    protected void mayContainNeverDeniesAKeyThatExists() {
        commit(LongStream.range(0, 1000).mapToObj(n -> put(n, "x")).toArray(Write[]::new));

        assertThat(LongStream.range(0, 1000)).allMatch(n -> store.mayContain(key(n)));
    }

    protected void commit(Write... writes) {
        assertThat(store.commit(List.of(new Section(1, epoch, List.of(writes)))))
                .containsExactly(CommitOutcome.DURABLE);
    }

    protected static Key key(long number) {
        return SPACE.number(number);
    }

    protected static Write put(long number, String value) {
        return new Write.Put(key(number), value.getBytes(UTF_8));
    }

    private Scan scan(long from, long to, int maxRows, long maxBytes) {
        return store.scan(key(from), key(to), maxRows, maxBytes);
    }

    private static List<String> values(Scan scan) {
        return scan.rows().stream().map(row -> new String(row.value(), UTF_8)).toList();
    }
}
