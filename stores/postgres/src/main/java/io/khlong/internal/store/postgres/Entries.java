package io.khlong.internal.store.postgres;

import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreReader;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the stored rows, through whatever connection it is lent. */
final class Entries implements StoreReader {
    /** Does the work on a connection. */
    interface Lender {
        List<Scan.Row> lendTo(Database.Work<List<Scan.Row>> work);
    }

    private final Lender lender;

    Entries(Lender lender) {
        this.lender = lender;
    }

    @Override
    public byte @Nullable [] get(Key key) {
        return getAll(List.of(key)).get(key);
    }

    @Override
    public Map<Key, byte[]> getAll(Collection<Key> keys) {
        byte[][] wanted = NetChanges.bytesOf(keys.stream());
        Map<Key, byte[]> values = new HashMap<>();
        rows("SELECT key, value FROM khlong_live_entries WHERE key = ANY (?)", (Object) wanted)
                .forEach(row -> values.put(row.key(), row.value()));
        return values;
    }

    @Override
    public Scan scan(Key from, Key to, int maxRows, long maxBytes) {
        Scan.Collector collector = new Scan.Collector(maxRows, maxBytes);
        rows("SELECT key, value FROM khlong_scan(?, ?, ?, ?)", from.bytes(), to.bytes(), Math.max(1, maxRows), maxBytes)
                .forEach(row -> collector.add(row.key(), row.value()));
        return collector.finish();
    }

    @Override
    public List<Scan> scanAll(List<Scan.Range> ranges, int maxRows, long maxBytes) {
        List<Scan.Collector> collectors = ranges.stream()
                .map(range -> new Scan.Collector(maxRows, maxBytes))
                .toList();
        lender.lendTo(connection -> Database.query(
                connection,
                """
                SELECT found.key, found.value, wanted.place
                FROM unnest(?::bytea[], ?::bytea[]) WITH ORDINALITY wanted (from_key, to_key, place),
                    khlong_scan(from_key, to_key, ?, ?) found
                ORDER BY wanted.place, found.key""",
                row -> {
                    Scan.Row found = rowOf(row);
                    collectors.get(row.getInt(3) - 1).add(found.key(), found.value());
                    return found;
                },
                NetChanges.bytesOf(ranges.stream().map(Scan.Range::from)),
                NetChanges.bytesOf(ranges.stream().map(Scan.Range::to)),
                Math.max(1, maxRows),
                maxBytes));
        return collectors.stream().map(Scan.Collector::finish).toList();
    }

    private static Scan.Row rowOf(ResultSet row) throws SQLException {
        return new Scan.Row(Key.wrap(row.getBytes(1)), row.getBytes(2));
    }

    private List<Scan.Row> rows(String sql, Object... parameters) {
        return lender.lendTo(connection -> Database.query(connection, sql, Entries::rowOf, parameters));
    }
}
