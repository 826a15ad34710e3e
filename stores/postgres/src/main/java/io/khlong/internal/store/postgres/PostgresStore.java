package io.khlong.internal.store.postgres;

import io.khlong.internal.engine.store.CommitOutcome;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Roster;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.Snapshots;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.StoreReader;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A store in PostgreSQL, which the nodes of a cluster share. Each commit is one statement that commits by itself. */
public final class PostgresStore implements Snapshots, Store {
    private static final Duration LIMIT = Duration.ofSeconds(8);

    /** A large commit is given more time, as if for a slow link. */
    private static final long BYTES_PER_SECOND = 4 << 20;

    private static final int SILENCE_MILLIS = 60_000;

    /** The committer's, the roster's and the janitor's. */
    private static final int OWN_CONNECTIONS = 3;

    private final Database database;
    private final Entries entries;
    private final PostgresRoster roster;
    private final Janitor janitor;

    private PostgresStore(Database database) {
        this.database = database;
        this.entries = new Entries(work -> database.call(LIMIT, work));
        this.roster = new PostgresRoster(database);
        this.janitor = new Janitor(database);
    }

    /**
     * Connects, and creates or migrates the tables.
     *
     * @param readers how many threads may read at once
     */
    public static PostgresStore open(PostgresUrl url, int readers) {
        Database database = new Database(url, readers + OWN_CONNECTIONS);
        try {
            Schema.prepare(database);
            return new PostgresStore(database);
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    /** Once it has joined, this store can claim only its node's partitions. Before that, only free ones. */
    public Roster roster() {
        return roster;
    }

    /**
     * For a tool that is about to rewrite the data: no node that is running now can write or join again. Returns false,
     * having done nothing, if the roster has members.
     */
    public boolean shutOutFormerNodes() {
        return database.query(LIMIT, "SELECT khlong_shut_out()", row -> row.getBoolean(1))
                .get(0);
    }

    @Override
    public long claim(int partition) {
        return claimAll(new int[] {partition})[0];
    }

    @Override
    public long[] claimAll(int[] partitions) {
        Map<Integer, Long> epochs = database
                .query(
                        LIMIT,
                        "SELECT number, epoch FROM khlong_claim(?, ?)",
                        row -> Map.entry(row.getInt(1), row.getLong(2)),
                        partitions,
                        roster.nodeId())
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        return Arrays.stream(partitions)
                .mapToLong(partition -> Optional.ofNullable(epochs.get(partition))
                        .orElseThrow(() -> new StoreException("Partition " + partition + " is another node's")))
                .toArray();
    }

    @Override
    public List<CommitOutcome> commit(List<Section> sections) {
        List<CommitOutcome> outcomes = new ArrayList<>(Collections.nCopies(sections.size(), CommitOutcome.FENCED));
        List<Integer> current =
                IntStream.range(0, sections.size()).boxed().collect(Collectors.toCollection(ArrayList::new));
        CommitOutcome shared = CommitOutcome.DURABLE;
        try {
            List<Integer> stale;
            do {
                stale = commitUnlessStale(current.stream().map(sections::get).toList()).stream()
                        .map(current::get)
                        .toList();
            } while (current.removeAll(stale) && !current.isEmpty());
        } catch (StoreException e) {
            shared = new CommitOutcome.Unknown(e);
        }
        for (int index : current) {
            outcomes.set(index, shared);
        }
        return outcomes;
    }

    /** Returns the indexes of the sections that are fenced, and has written nothing if there are any. */
    private List<Integer> commitUnlessStale(List<Section> sections) {
        NetChanges changes = new NetChanges();
        sections.forEach(section -> section.writes().forEach(changes::add));
        long bytes = changes.valueBytes();
        janitor.written(changes.rows(), bytes);
        return database.query(
                LIMIT.plusSeconds(bytes / BYTES_PER_SECOND),
                "SELECT * FROM khlong_commit(?, ?, ?, ?, ?, ?, ?)",
                row -> row.getInt(1) - 1,
                sections.stream().mapToInt(Section::partition).toArray(),
                sections.stream().mapToLong(Section::epoch).toArray(),
                changes.firstKeys(),
                changes.endKeys(),
                changes.deletedKeys(),
                changes.putKeys(),
                changes.putValues());
    }

    @Override
    public boolean mayContain(Key key) {
        return true;
    }

    @Override
    public byte @Nullable [] get(Key key) {
        return entries.get(key);
    }

    @Override
    public Map<Key, byte[]> getAll(Collection<Key> keys) {
        return entries.getAll(keys);
    }

    @Override
    public Scan scan(Key from, Key to, int maxRows, long maxBytes) {
        return entries.scan(from, to, maxRows, maxBytes);
    }

    @Override
    public List<Scan> scanAll(List<Scan.Range> ranges, int maxRows, long maxBytes) {
        return entries.scanAll(ranges, maxRows, maxBytes);
    }

    @Override
    public <T> T atOneMoment(Function<StoreReader, T> reader) {
        return database.call(Duration.ofDays(7), connection -> {
            // The whole may take days, but a database that falls silent must not be waited for that long.
            connection.setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
            connection.setAutoCommit(false);
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;"
                        + " SET LOCAL idle_in_transaction_session_timeout = '10min'");
            }
            return reader.apply(new Entries(work -> {
                try {
                    return work.doOn(connection);
                } catch (SQLException e) {
                    throw new StoreException("Cannot read the database: " + e.getMessage(), e);
                }
            }));
        });
    }

    @Override
    public void close() {
        janitor.close();
        database.close();
    }
}
