package io.khlong.internal.tables.rows;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.tables.expression.ItemCondition;
import io.khlong.internal.tables.expression.KeyCondition;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.settings.KeySchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table or of one of its indexes: by the digest of the partition key, and then in order of the sort key.
 *
 * <p>The store scans only forwards. So where there is a sort key each row has a small twin, in the opposite order, that
 * holds the row's length.
 */
public final class SortedItems {
    private static final int VERSION = 1;
    private static final char FORWARDS = 'f';
    private static final char BACKWARDS = 'b';

    /** From one store key up to, but not including, another. */
    public record Range(Key from, Key to, boolean backwards) {}

    /** Some of a range's items, in its order. It is empty only if there are no more. */
    public record Slice(List<StoredItem> items, boolean mayHaveMore) {}

    public final KeySchema keys;

    private final Key space;
    private final Key forwards;
    private final KeyBytes keyBytes;
    private final RowBuffer buffer;
    private long count;
    private long bytes;

    public SortedItems(Key space, KeySchema keys, KeyBytes keyBytes, RowBuffer buffer) {
        this.space = space;
        this.forwards = space.tag(FORWARDS);
        this.keys = keys;
        this.keyBytes = keyBytes;
        this.buffer = buffer;
    }

    public long count() {
        return count;
    }

    public long bytes() {
        return bytes;
    }

    /** The item must have a valid key. */
    public Key keyOf(Map<String, Value> item) {
        Key partition = partition(requireNonNull(item.get(keys.partition().name())));
        KeySchema.Attribute sort = keys.sort();
        return sort == null
                ? partition
                : KeyBytes.append(partition, KeyBytes.sortable(requireNonNull(item.get(sort.name()))));
    }

    /** For an index, in which several items can have one key. */
    Key keyOf(Map<String, Value> item, Key keyInTable) {
        return KeyBytes.append(keyOf(item), keyBytes.digest(keyInTable.bytes()));
    }

    private Key partition(Value value) {
        return KeyBytes.append(forwards, keyBytes.digest(KeyBytes.sortable(value)));
    }

    /** Replaces what the key has now with another item, or with none. */
    public void write(Key key, @Nullable StoredItem old, @Nullable StoredItem item) {
        count += (item == null ? 0 : 1) - (old == null ? 0 : 1);
        bytes += (item == null ? 0 : item.size()) - (old == null ? 0 : old.size());
        if (item != null) {
            buffer.put(key, item.bytes());
            if (keys.sort() != null && (old == null || old.bytes().length != item.bytes().length)) {
                buffer.put(
                        twinOf(key),
                        new Encoder(VERSION).number(item.bytes().length).toBytes());
            }
        } else if (old != null) {
            buffer.delete(key);
            if (keys.sort() != null) {
                buffer.delete(twinOf(key));
            }
        }
    }

    /** It also leads back from the twin. A prefix of keys becomes the prefix of their twins. */
    private Key twinOf(Key key) {
        int tag = space.bytes().length;
        int sortStart = tag + 1 + KeyBytes.DIGEST_BYTES;
        byte[] twin = KeyBytes.join(
                Arrays.copyOf(key.bytes(), sortStart),
                KeyBytes.inverted(Arrays.copyOfRange(key.bytes(), sortStart, key.bytes().length)));
        twin[tag] = (byte) (twin[tag] == FORWARDS ? BACKWARDS : FORWARDS);
        return Key.wrap(twin);
    }

    public Range all() {
        return segment(0, 1);
    }

    /** One of several equal shares of the digests. */
    public Range segment(int segment, int segments) {
        IntFunction<Key> start = number -> forwards.number((((long) number << 32) / segments) << 32);
        return new Range(
                start.apply(segment), segment + 1 == segments ? forwards.prefixEnd() : start.apply(segment + 1), false);
    }

    /** The items of one partition whose sort keys meet the condition. */
    public Range query(Value partitionKey, @Nullable KeyCondition sort, boolean backwards) {
        Key partition = partition(partitionKey);
        Key lowest = partition;
        Key highest = partition;
        ItemCondition.Relation relation = sort == null ? ItemCondition.Relation.EQ : sort.relation();
        if (sort != null) {
            Function<Value, byte[]> encoding =
                    relation == ItemCondition.Relation.BEGINS_WITH ? KeyBytes::startOf : KeyBytes::sortable;
            Key first = KeyBytes.append(partition, encoding.apply(sort.values().get(0)));
            Key last = KeyBytes.append(
                    partition, encoding.apply(sort.values().get(sort.values().size() - 1)));
            switch (relation) {
                case LT, LE -> highest = last;
                case GT, GE -> lowest = first;
                default -> {
                    lowest = first;
                    highest = last;
                }
            }
        }
        boolean withLowest = relation != ItemCondition.Relation.GT;
        boolean withHighest = relation != ItemCondition.Relation.LT;
        return backwards && keys.sort() != null
                ? between(twinOf(highest), withHighest, twinOf(lowest), withLowest, true)
                : between(lowest, withLowest, highest, withHighest, false);
    }

    /** Each bound stands for all the keys that start with it. */
    private static Range between(Key first, boolean withFirst, Key last, boolean withLast, boolean backwards) {
        return new Range(withFirst ? first : first.prefixEnd(), withLast ? last.prefixEnd() : last, backwards);
    }

    /** What is left of the range after a row, or null if the row is outside it. */
    public @Nullable Range after(Range range, Key key) {
        Key position = range.backwards ? twinOf(key) : key;
        return position.isWithin(range.from, range.to)
                ? new Range(position.successor(), range.to, range.backwards)
                : null;
    }

    /** It stops after the item that reaches a limit, and may pause the turn. */
    public Slice read(Turn turn, Range range, int maxItems, long maxBytes) {
        Scan scan = new Scan(List.of(), range.from);
        // Uncommitted deletions can empty a scan that has more to come.
        for (Key from = range.from; from != null && scan.rows().isEmpty(); from = scan.resumeAt()) {
            scan = from.compareTo(range.to) < 0
                    ? turn.scan(from, range.to, maxItems, maxBytes)
                    : new Scan(List.of(), null);
        }
        List<Scan.Row> rows = new ArrayList<>();
        for (long taken = 0; rows.size() < Math.min(maxItems, scan.rows().size()) && taken < maxBytes; ) {
            Scan.Row row = scan.rows().get(rows.size());
            rows.add(row);
            taken += range.backwards ? new Decoder(row.value(), VERSION).number() : row.value().length;
        }
        Stream<byte[]> values =
                range.backwards ? rowsOfTwins(turn, rows) : rows.stream().map(Scan.Row::value);
        return new Slice(
                values.map(StoredItem::new).toList(),
                scan.resumeAt() != null || rows.size() < scan.rows().size() || rows.size() == maxItems);
    }

    private Stream<byte[]> rowsOfTwins(Turn turn, List<Scan.Row> twins) {
        List<Key> wanted = twins.stream().map(twin -> twinOf(twin.key())).toList();
        Map<Key, byte[]> found = turn.getAll(wanted);
        return wanted.stream().map(key -> requireNonNull(found.get(key)));
    }

    /** The buffer must have been saved. */
    void erase(Writes writes) {
        writes.deletePrefix(space);
    }

    public void encodeTotals(Encoder out) {
        out.number(count).number(bytes);
    }

    public void decodeTotals(Decoder in) {
        count = in.number();
        bytes = in.number();
    }
}
