package io.khlong.internal.engine.store;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The start of a range, in key order.
 *
 * @param resumeAt where to go on if a limit ended the scan; null if the range is exhausted
 */
public record Scan(List<Row> rows, @Nullable Key resumeAt) {
    public record Row(Key key, byte[] value) {}

    public record Range(Key from, Key to) {}

    /** Collects the rows of a scan, so that every store applies the limits alike. */
    public static final class Collector {
        private final List<Row> rows = new ArrayList<>();
        private final int maxRows;
        private long bytesLeft;

        public Collector(int maxRows, long maxBytes) {
            this.maxRows = maxRows;
            this.bytesLeft = maxBytes;
        }

        /** Returns whether there is room for another row. */
        public boolean add(Key key, byte[] value) {
            rows.add(new Row(key, value));
            bytesLeft -= value.length;
            return hasRoom();
        }

        public Scan finish() {
            return new Scan(
                    rows, hasRoom() ? null : rows.get(rows.size() - 1).key().successor());
        }

        private boolean hasRoom() {
            return rows.isEmpty() || (rows.size() < maxRows && bytesLeft > 0);
        }
    }
}
