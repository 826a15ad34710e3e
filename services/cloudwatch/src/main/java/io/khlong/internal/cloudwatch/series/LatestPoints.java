package io.khlong.internal.cloudwatch.series;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ObjLongConsumer;

/**
 * The latest point of each series, each in a row of its own. When there is no room, a new series gets in only at the
 * cost of an account that holds more than its own, so no account can crowd out another.
 */
final class LatestPoints implements StatePart {
    private static final int VERSION = 1;
    private static final long MAX_BYTES = 8 << 20;

    /** On a small heap, the series get this part of the memory for resources. */
    private static final int PARTS_OF_RESIDENT_MEMORY = 16;

    /** Workers come and go under new names, so a series that nobody reports any more must make room. */
    private static final long IDLE_MILLIS = 3 * 3_600_000;

    private static final int EXPIRIES_PER_TURN = 1_000;

    private record Series(long number, DataPoint latest, long reportedAt) {}

    private static final class Account {
        final String id;

        /** The longest idle first. */
        final Set<SeriesName> names = new LinkedHashSet<>();

        long bytes;

        Account(String id) {
            this.id = id;
        }
    }

    final long id;
    private final Key space;

    /** The longest idle first. */
    private final Map<SeriesName, Series> all = new LinkedHashMap<>();

    private final Map<String, Account> accounts = new HashMap<>();
    private final NavigableSet<Account> bySize = new TreeSet<>(
            Comparator.<Account>comparingLong(account -> account.bytes).thenComparing(account -> account.id));

    /** By row. A series that is absent is to be deleted. */
    private final Map<Long, Optional<Series>> unsaved = new HashMap<>();

    private long nextNumber;
    private long bytes;
    private long dropped;
    private long displaced;
    private long expired;

    LatestPoints(long id) {
        this.id = id;
        this.space = Keyspace.resource(id).tag('s');
    }

    @Override
    public void restore(StoreReader store) {
        List<Series> stored = new ArrayList<>();
        store.forEach(space, row -> {
            Decoder in = new Decoder(row.value(), VERSION);
            stored.add(new Series(row.key().partsAfter(space).number(), DataPoint.decode(in), in.number()));
        });
        nextNumber = stored.isEmpty() ? 0 : stored.get(stored.size() - 1).number + 1;
        stored.sort(Comparator.comparingLong(Series::reportedAt));
        stored.forEach(this::keep);
        unsaved.clear();
    }

    long bytes() {
        return bytes;
    }

    void reportTo(ObjLongConsumer<String> bytesByAccount) {
        accounts.forEach((name, account) -> bytesByAccount.accept(name, account.bytes));
    }

    List<DataPoint> points() {
        return all.values().stream().map(Series::latest).toList();
    }

    SeriesMachine.Totals totals() {
        return new SeriesMachine.Totals(all.size(), dropped, displaced, expired);
    }

    void put(Turn turn, DataPoint reported) {
        // A time in the future would hide every later report.
        DataPoint point = reported.noLaterThan(turn.now());
        Series known = all.get(point.name());
        if (known != null) {
            keep(new Series(known.number, point.time() < known.latest.time() ? known.latest : point, turn.now()));
        } else if (makeRoom(turn, point.name())) {
            keep(new Series(nextNumber++, point, turn.now()));
        } else {
            dropped++;
        }
    }

    private boolean makeRoom(Turn turn, SeriesName name) {
        long limit = Math.min(MAX_BYTES, turn.lender().budget().residentLimitBytes() / PARTS_OF_RESIDENT_MEMORY);
        long needed = name.footprint();
        Account own = accounts.get(name.account());
        long ownAfter = needed + (own == null ? 0 : own.bytes);
        while (bytes + needed > limit) {
            // By a margin, or two accounts at their shares would keep displacing each other.
            if (bySize.isEmpty() || bySize.last().bytes <= ownAfter + needed) {
                return false;
            }
            remove(bySize.last().names.iterator().next());
            displaced++;
        }
        return turn.tryReserveResident(needed);
    }

    /** Moves the series to the back of both lines. */
    private void keep(Series series) {
        SeriesName name = series.latest.name();
        Account account = accounts.computeIfAbsent(name.account(), Account::new);
        if (all.remove(name) == null) {
            resize(account, name.footprint());
        }
        all.put(name, series);
        account.names.remove(name);
        account.names.add(name);
        unsaved.put(series.number, Optional.of(series));
    }

    private void remove(SeriesName name) {
        Account account = requireNonNull(accounts.get(name.account()));
        account.names.remove(name);
        resize(account, -name.footprint());
        unsaved.put(requireNonNull(all.remove(name)).number, Optional.empty());
    }

    private void resize(Account account, long change) {
        bySize.remove(account);
        account.bytes += change;
        bytes += change;
        if (account.bytes == 0) {
            accounts.remove(account.id);
        } else {
            bySize.add(account);
        }
    }

    @Override
    public long nextTimerAt() {
        return all.isEmpty() ? Machine.NEVER : all.values().iterator().next().reportedAt + IDLE_MILLIS;
    }

    @Override
    public void onTimer(Turn turn) {
        for (int left = EXPIRIES_PER_TURN; left > 0 && nextTimerAt() <= turn.now(); left--) {
            remove(all.keySet().iterator().next());
            expired++;
        }
    }

    @Override
    public void save(Writes writes) {
        unsaved.forEach((number, series) -> {
            if (series.isEmpty()) {
                writes.delete(space.number(number));
            } else {
                Encoder out = new Encoder(VERSION, 256);
                series.get().latest.encode(out);
                writes.put(
                        space.number(number),
                        out.number(series.get().reportedAt).toBytes());
            }
        });
        unsaved.clear();
    }
}
