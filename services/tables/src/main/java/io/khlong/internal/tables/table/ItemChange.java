package io.khlong.internal.tables.table;

import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Space;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.Value;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a write does to one key, worked out but not yet applied. Each item is here as stored and, perhaps empty, decoded. */
record ItemChange(
        Key key,
        @Nullable StoredItem old,
        Map<String, Value> before,
        @Nullable StoredItem item,
        Map<String, Value> after) {
    /** A checkpoint or a lease's owner can grow by this much while the store is short of space. */
    private static final int SMALL_GROWTH_BYTES = 256;

    static ItemChange of(Key key, @Nullable StoredItem old, @Nullable StoredItem item) {
        return new ItemChange(
                key, old, old == null ? Map.of() : old.decode(), item, item == null ? Map.of() : item.decode());
    }

    boolean changesAnything() {
        return !Arrays.equals(old == null ? null : old.bytes(), item == null ? null : item.bytes());
    }

    /** Consumers go on when producers are refused, since it is they who make room. */
    void requireSpace(Turn turn) {
        if (item != null
                && (old == null
                        || item.size() - old.size()
                                > (turn.spaceLevel() == Space.Level.CRITICAL ? 0 : SMALL_GROWTH_BYTES))) {
            turn.requireSpace();
        }
    }
}
