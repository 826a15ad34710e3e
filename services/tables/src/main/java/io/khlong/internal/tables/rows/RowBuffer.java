package io.khlong.internal.tables.rows;

import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's changed rows, until the next save. An item that changes many times in one commit is written once. */
public final class RowBuffer {
    private Map<Key, byte @Nullable []> unsaved = new LinkedHashMap<>();
    private long bytesPut;

    void put(Key key, byte[] value) {
        unsaved.put(key, value);
        bytesPut += key.bytes().length + value.length;
    }

    void delete(Key key) {
        unsaved.put(key, null);
    }

    /** The bytes that were put since the last call. */
    public long takeBytesPut() {
        long bytes = bytesPut;
        bytesPut = 0;
        return bytes;
    }

    /** Returns whether there was anything to save. */
    public boolean save(Writes writes) {
        if (unsaved.isEmpty()) {
            return false;
        }
        unsaved.forEach((key, value) -> {
            if (value == null) {
                writes.delete(key);
            } else {
                writes.put(key, value);
            }
        });
        unsaved = new LinkedHashMap<>();
        return true;
    }
}
