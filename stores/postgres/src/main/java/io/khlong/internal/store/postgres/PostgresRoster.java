package io.khlong.internal.store.postgres;

import io.khlong.internal.engine.store.Roster;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** The roster in PostgreSQL. Each call is one statement, so a node that freezes between calls holds no lock. */
final class PostgresRoster implements Roster {
    private static final Duration LIMIT = Duration.ofSeconds(3);
    private static final String LEASE = "interval '" + LEASE_MILLIS + " milliseconds'";
    private static final String VIEW = """
            SELECT not_before, (extract(epoch FROM clock_timestamp()) * 1000)::bigint,
                ARRAY(SELECT owner FROM khlong_partitions ORDER BY number),
                ARRAY(SELECT epoch FROM khlong_partitions ORDER BY number),
                ARRAY(SELECT id FROM khlong_nodes ORDER BY id),
                ARRAY(SELECT url FROM khlong_nodes ORDER BY id),
                ARRAY(SELECT willing FROM khlong_nodes ORDER BY id),
                ARRAY(SELECT expires_at < clock_timestamp() FROM khlong_nodes ORDER BY id)
            FROM khlong_cluster""";

    private final Database database;
    private final byte[] secret;
    private volatile long nodeId;

    PostgresRoster(Database database) {
        this.database = database;
        this.secret = database.query(LIMIT, "SELECT secret FROM khlong_cluster", row -> row.getBytes(1))
                .get(0);
    }

    /** Zero until it has joined. */
    long nodeId() {
        return nodeId;
    }

    @Override
    public byte[] secret() {
        return secret.clone();
    }

    @Override
    public View view() {
        return database.query(LIMIT, VIEW, PostgresRoster::viewIn).get(0);
    }

    private static View viewIn(ResultSet row) throws SQLException {
        Long[] owners = (Long[]) row.getArray(3).getArray();
        Long[] epochs = (Long[]) row.getArray(4).getArray();
        Long[] ids = (Long[]) row.getArray(5).getArray();
        String[] urls = (String[]) row.getArray(6).getArray();
        Boolean[] willing = (Boolean[]) row.getArray(7).getArray();
        Boolean[] expired = (Boolean[]) row.getArray(8).getArray();
        return new View(
                IntStream.range(0, ids.length)
                        .mapToObj(i -> new Member(ids[i], urls[i], willing[i], expired[i]))
                        .toList(),
                IntStream.range(0, owners.length)
                        .mapToObj(i -> new Title(owners[i], epochs[i]))
                        .toList(),
                row.getLong(1),
                row.getLong(2));
    }

    @Override
    public OptionalLong join(String url, boolean sole, String settings) {
        long id = database.query(
                        LIMIT,
                        "SELECT khlong_join(?, ?, ?, " + LEASE + ", ?)",
                        row -> row.getLong(1),
                        url,
                        sole,
                        secret,
                        settings)
                .get(0);
        if (id == 0) {
            return OptionalLong.empty();
        }
        nodeId = id;
        return OptionalLong.of(id);
    }

    @Override
    public Map<String, String> settingsOfEarlierMembers() {
        return settingsWhere("id < ?");
    }

    @Override
    public Map<String, String> changeSettings(String settings) {
        run("UPDATE khlong_nodes SET settings = ? WHERE id = ? RETURNING id", settings, nodeId);
        return settingsWhere("id <> ?");
    }

    private Map<String, String> settingsWhere(String condition) {
        String sql =
                "SELECT url, settings FROM khlong_nodes WHERE " + condition + " AND settings IS NOT NULL ORDER BY id";
        Map<String, String> byUrl = new LinkedHashMap<>();
        database.query(LIMIT, sql, row -> Map.entry(row.getString(1), row.getString(2)), nodeId)
                .forEach(member -> byUrl.put(member.getKey(), member.getValue()));
        return byUrl;
    }

    @Override
    public boolean renew(long horizon, boolean willing) {
        String sql = "UPDATE khlong_nodes SET expires_at = clock_timestamp() + " + LEASE
                + ", horizon = greatest(horizon, ?), willing = ? WHERE id = ? RETURNING id";
        return !run(sql, horizon, willing, nodeId).isEmpty();
    }

    @Override
    public void evictExpired() {
        run("SELECT khlong_evict()");
    }

    @Override
    public void assign(List<Transfer> transfers, long notBefore) {
        run(
                "SELECT khlong_assign(?, ?, ?, ?)",
                transfers.stream().mapToInt(Transfer::partition).toArray(),
                transfers.stream().mapToLong(Transfer::epoch).toArray(),
                transfers.stream().mapToLong(Transfer::to).toArray(),
                notBefore);
    }

    @Override
    public void leave(long notBefore) {
        assign(List.of(), notBefore);
        run("DELETE FROM khlong_nodes WHERE id = ? RETURNING id", nodeId);
    }

    private List<Boolean> run(String sql, Object... parameters) {
        return database.query(LIMIT, sql, row -> true, parameters);
    }
}
