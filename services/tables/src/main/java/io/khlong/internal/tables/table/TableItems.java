package io.khlong.internal.tables.table;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.StateParts;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.state.ExpiringMap;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Space;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.rows.ConsumedUnits;
import io.khlong.internal.tables.rows.DerivedRows;
import io.khlong.internal.tables.rows.Expiries;
import io.khlong.internal.tables.rows.ItemCache;
import io.khlong.internal.tables.rows.KeyBytes;
import io.khlong.internal.tables.rows.RowBuffer;
import io.khlong.internal.tables.rows.SecondaryIndex;
import io.khlong.internal.tables.rows.SortedItems;
import io.khlong.internal.tables.settings.IndexSettings;
import io.khlong.internal.tables.settings.KeySchema;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's items, and all that changes with them: its indexes, its expiries, its totals and its transactions' tokens. */
final class TableItems implements StatePart {
    private static final int VERSION = 1;
    private static final Duration TOKEN_LIFETIME = Duration.ofMinutes(10);
    private static final long EXPIRED_BYTES_PER_SLICE = 512 << 10;
    private static final long BYTES_BEFORE_GIVING_WAY = 256 << 10;
    private static final long WAIT_FOR_SPACE_MILLIS = 1_000;

    final SortedItems rows;
    final ExpiringMap tokens;
    final TableTraffic traffic = new TableTraffic();

    private final Key space;
    private final KeyBytes keyBytes;
    private final RowBuffer buffer = new RowBuffer();
    private final ItemCache cache;
    /** In the order of the table's settings. */
    private final Map<String, SecondaryIndex> indexes = new LinkedHashMap<>();

    private final Pace backfillPace = new Pace();
    private final Pace expiryPace = new Pace();
    private final StateParts timers;
    private @Nullable Expiries expiries;
    private @Nullable DerivedRows backfilling;
    private boolean progressChanged;
    private long bytesSinceGivingWay;

    TableItems(Key space, KeySchema keys, KeyBytes keyBytes, Cache cache) {
        this.space = space;
        this.keyBytes = keyBytes;
        this.cache = new ItemCache(cache);
        this.rows = new SortedItems(space.tag('i'), keys, keyBytes, buffer);
        this.tokens = new ExpiringMap(space.tag('t'), cache, TOKEN_LIFETIME);
        this.timers = new StateParts(
                StatePart.timer(
                        () -> expiries == null ? Machine.NEVER : Math.max(expiries.nextDueAt(), expiryPace.notBefore()),
                        this::expire),
                StatePart.timer(() -> backfilling == null ? Machine.NEVER : backfillPace.notBefore(), this::backfill),
                tokens);
    }

    void restore(StoreReader store, List<IndexSettings> settings, @Nullable String timeToLive) {
        settings.forEach(this::addIndex);
        expiries = expiriesOf(timeToLive);
        Decoder in = new Decoder(requireNonNull(store.get(progressKey())), VERSION);
        cache.decodeProgress(in);
        rows.decodeTotals(in);
        derived().forEach(each -> each.decodeProgress(in));
        tokens.restore(store);
        findBackfill();
    }

    @Override
    public void save(Writes writes) {
        if (buffer.save(writes)) {
            cache.saved(writes);
            progressChanged = true;
        }
        if (progressChanged) {
            progressChanged = false;
            Encoder out = new Encoder(VERSION);
            cache.encodeProgress(out);
            rows.encodeTotals(out);
            derived().forEach(each -> each.encodeProgress(out));
            writes.put(progressKey(), out.toBytes());
        }
        tokens.save(writes);
    }

    /** With the copies in its indexes. */
    long storedBytes() {
        return rows.bytes()
                + indexes.values().stream()
                        .mapToLong(index -> index.items.bytes())
                        .sum();
    }

    private Key progressKey() {
        return space.tag('p');
    }

    private Stream<DerivedRows> derived() {
        return Stream.concat(indexes.values().stream(), Stream.ofNullable(expiries));
    }

    void setIndexes(Writes writes, List<IndexSettings> wanted) {
        save(writes);
        for (String name : List.copyOf(indexes.keySet())) {
            if (wanted.stream().noneMatch(index -> index.name().equals(name))) {
                requireNonNull(indexes.remove(name)).erase(writes);
            }
        }
        wanted.forEach(this::addIndex);
        findBackfill();
        progressChanged = true;
    }

    private void addIndex(IndexSettings settings) {
        indexes.computeIfAbsent(
                settings.name(),
                name -> new SecondaryIndex(
                        settings, new SortedItems(space.tag('x').text(name), settings.keys(), keyBytes, buffer), rows));
    }

    SecondaryIndex index(String name) {
        SecondaryIndex index = indexes.get(name);
        if (index == null) {
            throw TableError.VALIDATION.because("The table does not have the specified index: " + name);
        }
        return index;
    }

    @Nullable
    String timeToLive() {
        return expiries == null ? null : expiries.attribute;
    }

    void setTimeToLive(Writes writes, @Nullable String attribute) {
        save(writes);
        if (expiries != null) {
            expiries.erase(writes);
        }
        expiries = expiriesOf(attribute);
        findBackfill();
        progressChanged = true;
    }

    private @Nullable Expiries expiriesOf(@Nullable String attribute) {
        return attribute == null ? null : new Expiries(attribute, space.tag('e'), keyBytes, buffer, rows);
    }

    /** A table with a long line of large calls would otherwise keep the loop, and every commit's allowance, to itself. */
    void awaitShare(Turn turn) {
        if (bytesSinceGivingWay >= BYTES_BEFORE_GIVING_WAY || turn.replyAllowance() <= 0) {
            bytesSinceGivingWay = 0;
            throw turn.giveWay();
        }
    }

    /** Counts bytes that stay in memory until the commit. */
    void holds(Turn turn, long bytes) {
        turn.replyHolds(bytes);
        bytesSinceGivingWay += bytes;
    }

    void searched(long bytes) {
        bytesSinceGivingWay += bytes;
    }

    /** Checks a key that a request gives. */
    Key keyOf(Map<String, Value> key) {
        rows.keys.checkKey(key);
        return rows.keyOf(key);
    }

    @Nullable
    StoredItem get(Turn turn, Key key) {
        return counted(cache.get(turn, key));
    }

    /** As {@link ItemCache#getUpTo}. */
    List<@Nullable StoredItem> getUpTo(Turn turn, List<Key> keys, long maxBytes) {
        List<@Nullable StoredItem> items = cache.getUpTo(turn, keys, maxBytes);
        items.forEach(this::counted);
        return items;
    }

    /** Decoding an item takes time, even if nothing comes of it. */
    private @Nullable StoredItem counted(@Nullable StoredItem item) {
        bytesSinceGivingWay += item == null ? 0 : item.bytes().length;
        return item;
    }

    void checkIndexed(Map<String, Value> item, Map<String, Value> before) {
        indexes.forEach((name, index) -> index.items.keys.checkIndexed(name, item, before));
    }

    /** The size of the copies that the indexes would hold of an item. */
    long indexedBytes(Map<String, Value> item) {
        return indexes.values().stream()
                .mapToLong(index -> Items.sizeOf(index.copyOf(item)))
                .sum();
    }

    ConsumedUnits apply(Turn turn, ItemChange change) {
        Map<String, Long> indexUnits = new HashMap<>();
        if (change.changesAnything()) {
            rows.write(change.key(), change.old(), change.item());
            cache.changed(change.key(), change.item());
            indexes.forEach((name, index) -> {
                long units = index.itemChanged(change.key(), change.before(), change.after());
                if (units > 0) {
                    indexUnits.put(name, units);
                }
            });
            if (expiries != null) {
                expiries.itemChanged(change.key(), change.before(), change.after());
            }
            // A small update can rewrite a large item, so writes count against the commit's allowance too.
            holds(turn, buffer.takeBytesPut());
        }
        return new ConsumedUnits(ConsumedUnits.toReplace(change.old(), change.item()), indexUnits);
    }

    @Override
    public long nextTimerAt() {
        return timers.nextTimerAt();
    }

    @Override
    public void onTimer(Turn turn) {
        awaitShare(turn);
        timers.onTimer(turn);
    }

    private void expire(Turn turn) {
        Expiries.Due due = requireNonNull(expiries).takeDue(turn, cache, EXPIRED_BYTES_PER_SLICE);
        for (Key key : due.keys()) {
            apply(turn, ItemChange.of(key, cache.get(turn, key), null));
        }
        traffic.expired += due.keys().size();
        progressChanged = true;
        if (due.hasMore()) {
            expiryPace.restUntilCommitted(turn);
        }
    }

    private void backfill(Turn turn) {
        if (turn.spaceLevel() == Space.Level.CRITICAL) {
            backfillPace.restUntil(turn.now() + WAIT_FOR_SPACE_MILLIS);
            return;
        }
        DerivedRows filled = requireNonNull(backfilling);
        filled.backfill(turn, rows);
        holds(turn, buffer.takeBytesPut());
        progressChanged = true;
        if (filled.isBackfilling()) {
            backfillPace.restUntilCommitted(turn);
        }
        findBackfill();
    }

    private void findBackfill() {
        backfilling = derived().filter(DerivedRows::isBackfilling).findFirst().orElse(null);
    }

    void release() {
        cache.release();
    }
}
