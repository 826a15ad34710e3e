package io.khlong.internal.tables.rows;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.Value;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows that follow from a table's items and change in the same commit. A backfill makes those of older items. */
public abstract class DerivedRows {
    /** Items from this key on have no rows yet. Null once all have. */
    private @Nullable Key backfillAt;

    DerivedRows(Key backfillAt) {
        this.backfillAt = backfillAt;
    }

    /** Rewrites the rows of one item, where an absent item is an empty one. Returns the write units that this takes. */
    abstract long rewrite(Key key, Map<String, Value> before, Map<String, Value> after);

    /** Deletes all of the rows. The buffer must have been saved. */
    public abstract void erase(Writes writes);

    public final long itemChanged(Key key, Map<String, Value> before, Map<String, Value> after) {
        return backfillAt == null || key.compareTo(backfillAt) < 0 ? rewrite(key, before, after) : 0;
    }

    public final boolean isBackfilling() {
        return backfillAt != null;
    }

    /** Takes in a slice of the table's items. */
    public final void backfill(Turn turn, SortedItems table) {
        Scan scan = turn.scan(requireNonNull(backfillAt), table.all().to(), 256, 256 << 10);
        scan.rows().forEach(row -> rewrite(row.key(), Map.of(), new StoredItem(row.value()).decode()));
        backfillAt = scan.resumeAt();
    }

    public void encodeProgress(Encoder out) {
        encodeKey(backfillAt, out);
    }

    public void decodeProgress(Decoder in) {
        backfillAt = decodeKey(in);
    }

    static void encodeKey(@Nullable Key key, Encoder out) {
        out.bytes(key == null ? new byte[0] : key.bytes());
    }

    static @Nullable Key decodeKey(Decoder in) {
        byte[] bytes = in.bytes();
        return bytes.length == 0 ? null : Key.wrap(bytes);
    }
}
