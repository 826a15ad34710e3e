package io.khlong.internal.buckets.transfer;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One page of a bucket's objects or uploads, with the keys that have a delimiter after the prefix rolled up. It costs the
 * same however many keys the bucket has, since it jumps over those that it rolls up.
 *
 * @param last the key or common prefix that it ends with; null if it is empty
 */
public record KeyListing<T>(
        List<T> items,
        List<String> commonPrefixes,
        boolean truncated,
        @Nullable String last) {
    public static final int MAX_KEYS = 1_000;

    private static final long BYTES_PER_SCAN = 1 << 20;

    /**
     * What to list.
     *
     * @param space its rows' keys start with an object's key
     * @param delimiter empty for none
     */
    public record Query(Key space, String prefix, String delimiter, int limit) {
        /** The first row after those of a key, or after all that a common prefix stands for. */
        public Key after(@Nullable String key) {
            if (key == null || key.isEmpty()) {
                return space;
            }
            String common = key.startsWith(prefix) ? commonPrefixOf(key) : null;
            return (common == null ? space.text(key) : space.textStartingWith(common)).prefixEnd();
        }

        private @Nullable String commonPrefixOf(String key) {
            int at = delimiter.isEmpty() ? -1 : key.indexOf(delimiter, prefix.length());
            return at < 0 ? null : key.substring(0, at + delimiter.length());
        }
    }

    public static <T> KeyListing<T> read(
            StoreReader store, Query query, Key start, BiFunction<String, byte[], T> reader) {
        Key covered = query.space.textStartingWith(query.prefix);
        Key end = covered.prefixEnd();
        List<T> items = new ArrayList<>();
        List<String> prefixes = new ArrayList<>();
        String last = null;
        Key from = Collections.max(List.of(covered, start));
        // With a delimiter most of a long scan could be rolled up, so scans grow only while they find new entries.
        int rows = query.delimiter.isEmpty() ? MAX_KEYS + 1 : 2;
        while (from != null && from.compareTo(end) < 0 && query.limit > 0) {
            int before = items.size() + prefixes.size();
            Scan scan = store.scan(from, end, Math.min(rows, query.limit - before + 1), BYTES_PER_SCAN);
            for (Scan.Row row : scan.rows()) {
                String key = row.key().partsAfter(query.space).text();
                String common = query.commonPrefixOf(key);
                if (common != null && common.equals(last)) {
                    continue;
                }
                if (items.size() + prefixes.size() == query.limit) {
                    return new KeyListing<>(items, prefixes, true, last);
                }
                if (common == null) {
                    items.add(reader.apply(key, row.value()));
                } else {
                    prefixes.add(common);
                }
                last = requireNonNullElse(common, key);
            }
            boolean rollingUp =
                    !prefixes.isEmpty() && prefixes.get(prefixes.size() - 1).equals(last);
            from = scan.resumeAt() != null && rollingUp ? query.after(last) : scan.resumeAt();
            rows = Math.max(2, 2 * (items.size() + prefixes.size() - before));
        }
        return new KeyListing<>(items, prefixes, false, last);
    }

    public int size() {
        return items.size() + commonPrefixes.size();
    }
}
