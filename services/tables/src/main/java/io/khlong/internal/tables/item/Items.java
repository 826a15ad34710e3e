package io.khlong.internal.tables.item;

import io.khlong.internal.engine.machine.Rejection;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** The limits on an item, which is a map from names to values. */
public final class Items {
    public static final int MAX_BYTES = 400 << 10;
    public static final int MAX_DEPTH = 32;

    private Items() {}

    public static long sizeOf(Map<String, Value> item) {
        long bytes = 0;
        for (Map.Entry<String, Value> attribute : item.entrySet()) {
            bytes += sizeOf(attribute.getKey()) + attribute.getValue().size();
        }
        return bytes;
    }

    /** In UTF-8. */
    public static int sizeOf(String text) {
        int bytes = text.length();
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            if (unit >= 0x80) {
                bytes += unit < 0x800 || Character.isSurrogate(unit) ? 1 : 2;
            }
        }
        return bytes;
    }

    /** Those of the named attributes that the item has. */
    public static Map<String, Value> only(Collection<String> names, Map<String, Value> item) {
        Map<String, Value> part = new LinkedHashMap<>();
        names.forEach(name -> part.compute(name, (same, none) -> item.get(name)));
        return part;
    }

    public static void checkDepth(int depth) {
        if (depth >= MAX_DEPTH) {
            throw TableError.VALIDATION.because("Nesting Levels have exceeded supported limits");
        }
    }

    public static Rejection tooLargeAfterUpdate() {
        return TableError.VALIDATION.because("Item size to update has exceeded the maximum allowed size");
    }
}
