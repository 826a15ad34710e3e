package io.khlong.internal.tables.rows;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.tables.item.Value;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table's time to live: a row for each item that has the attribute, in order of the second at which it expires. */
public final class Expiries extends DerivedRows {
    private static final int ROWS_PER_SLICE = 256;
    /** In 2001. Anything smaller is certainly no time to live, and gets no row. */
    private static final BigDecimal FIRST_SECOND = BigDecimal.valueOf(1_000_000_000);
    /** Tens of thousands of years off. A time in milliseconds is beyond it, and never comes. */
    private static final BigDecimal LAST_SECOND = BigDecimal.valueOf(1L << 40);
    /** As on AWS, an older time is taken for a mistake, such as a duration, and the item stays. */
    private static final long MAX_AGE_SECONDS = Duration.ofDays(5 * 365 + 1).toSeconds();

    /** The keys of items that have expired, and whether more have. */
    public record Due(List<Key> keys, boolean hasMore) {}

    public final String attribute;

    private final Key space;
    private final KeyBytes keyBytes;
    private final RowBuffer buffer;
    /** No row is below this, so a scan need not step over old deletions. Null if there is no row. */
    private @Nullable Key floor;

    public Expiries(String attribute, Key space, KeyBytes keyBytes, RowBuffer buffer, SortedItems table) {
        super(table.all().from());
        this.attribute = attribute;
        this.space = space;
        this.keyBytes = keyBytes;
        this.buffer = buffer;
    }

    @Override
    long rewrite(Key key, Map<String, Value> before, Map<String, Value> after) {
        if (!Objects.equals(before.get(attribute), after.get(attribute))) {
            Key old = rowOf(key, before);
            if (old != null) {
                buffer.delete(old);
            }
            Key row = rowOf(key, after);
            if (row != null) {
                buffer.put(row, key.bytes());
                floor = floor == null || row.compareTo(floor) < 0 ? row : floor;
            }
        }
        return 0;
    }

    private @Nullable Key rowOf(Key key, Map<String, Value> item) {
        if (item.get(attribute) instanceof Value.Numeric time
                && time.number().compareTo(FIRST_SECOND) >= 0
                && time.number().compareTo(LAST_SECOND) < 0) {
            // A lock that compares whole seconds itself must not lose its item during its last one.
            return KeyBytes.append(space.number(time.number().longValue() + 1), keyBytes.digest(key.bytes()));
        }
        return null;
    }

    private long secondOf(Key row) {
        return row.partsAfter(space).number();
    }

    /** In epoch milliseconds. */
    public long nextDueAt() {
        return floor == null ? Machine.NEVER : secondOf(floor) * 1000;
    }

    /**
     * Takes a slice of what is due, and reads its items into the cache. The caller must delete them in this turn.
     */
    public Due takeDue(Turn turn, ItemCache items, long maxBytes) {
        long second = turn.now() / 1000;
        Key later = space.number(second + 1);
        Scan scan = turn.scan(requireNonNull(floor), later, ROWS_PER_SLICE, Long.MAX_VALUE);
        Map<Boolean, List<Scan.Row>> byMistaken = scan.rows().stream()
                .collect(Collectors.partitioningBy(row -> second - secondOf(row.key()) > MAX_AGE_SECONDS));
        List<Scan.Row> due = requireNonNull(byMistaken.get(false));
        List<Key> keys = due.stream().map(row -> Key.wrap(row.value())).toList();
        int taken = items.getUpTo(turn, keys, maxBytes).size();
        Key next = taken < due.size() ? due.get(taken).key() : scan.resumeAt();
        floor = next != null ? next : firstFrom(turn, later);
        requireNonNull(byMistaken.get(true)).forEach(row -> buffer.delete(row.key()));
        return new Due(keys.subList(0, taken), next != null);
    }

    private @Nullable Key firstFrom(Turn turn, Key from) {
        Scan scan = turn.scan(from, space.prefixEnd(), 1, Long.MAX_VALUE);
        return scan.rows().isEmpty() ? scan.resumeAt() : scan.rows().get(0).key();
    }

    @Override
    public void erase(Writes writes) {
        writes.deletePrefix(space);
    }

    @Override
    public void encodeProgress(Encoder out) {
        super.encodeProgress(out);
        encodeKey(floor, out);
    }

    @Override
    public void decodeProgress(Decoder in) {
        super.decodeProgress(in);
        floor = decodeKey(in);
    }
}
