package io.khlong.internal.engine.state;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A map of any size whose entries last a fixed time, such as a deduplication window. It keeps in memory only what is
 * not yet committed, and filters that spare most new names a look in the store. Keys are grouped into generations one lifetime long, each of which is deleted in one write.
 */
public final class ExpiringMap implements StatePart {
    private static final int VERSION = 1;
    private static final int HASHED_VERSION = 2;
    private static final long NO_GENERATION = -1;

    private record Stored(Key key, byte[] value) {}

    private final Key space;
    private final Cache cache;
    private final long lifetimeMillis;

    /** By generation. One that began before the map was loaded has none. */
    private final NavigableMap<Long, NameFilter> filters = new TreeMap<>();

    private final Map<Key, byte[]> uncommitted = new HashMap<>();
    private List<Stored> unsaved = new ArrayList<>();
    private long oldest = NO_GENERATION;
    private long newest = NO_GENERATION;
    private boolean generationsChanged;
    private @Nullable NameHasher hasher;

    public ExpiringMap(Key space, Cache cache, Duration lifetime) {
        this.space = space;
        this.cache = cache;
        this.lifetimeMillis = lifetime.toMillis();
    }

    @Override
    public void restore(StoreReader store) {
        byte[] stored = store.get(space);
        if (stored != null) {
            Decoder in = new Decoder(stored, HASHED_VERSION);
            oldest = in.number();
            newest = in.number();
            hasher = in.version() == HASHED_VERSION ? new NameHasher(in.number(), in.bytes()) : null;
        }
    }

    /** The keys that {@link #getAll} would read now. */
    public List<Key> keysFor(Turn turn, Collection<String> names) {
        return List.copyOf(findInMemory(turn, names, new HashMap<>()).keySet());
    }

    /** Adds what is live and uncommitted to the map, and returns the keys to look for in the store, with their names. */
    private Map<Key, String> findInMemory(Turn turn, Collection<String> names, Map<String, byte[]> live) {
        Map<Key, String> toRead = new LinkedHashMap<>();
        long current = turn.now() / lifetimeMillis;
        for (long generation = Math.max(oldest, current - 1); generation <= newest; generation++) {
            Key prefix = space.number(generation);
            NameFilter filter = filters.get(generation);
            for (String name : names) {
                if (filter != null && !filter.mayContain(name)) {
                    continue;
                }
                Key key = prefix.text(spell(name, generation));
                byte[] recent = uncommitted.get(key);
                if (recent != null) {
                    keepIfLive(live, name, recent, turn.now());
                } else if (turn.mayBeCommitted(key)) {
                    toRead.put(key, name);
                }
            }
        }
        return toRead;
    }

    /** The live values among these names. It pauses the turn only if one of them probably exists. */
    public Map<String, byte[]> getAll(Turn turn, Collection<String> names) {
        Map<String, byte[]> live = new HashMap<>();
        Map<Key, String> toRead = findInMemory(turn, names, live);
        Map<Key, byte[]> found = turn.getAll(List.copyOf(toRead.keySet()));
        Map<String, byte[]> committed = new HashMap<>();
        toRead.forEach((key, name) -> {
            byte[] stored = found.get(key);
            if (stored != null) {
                keepIfLive(committed, name, stored, turn.now());
            }
        });
        committed.forEach(live::putIfAbsent);
        return live;
    }

    private void keepIfLive(Map<String, byte[]> live, String name, byte[] stored, long now) {
        Decoder in = new Decoder(stored, VERSION);
        if (now < in.number() + lifetimeMillis) {
            live.put(name, in.bytes());
        }
    }

    private String spell(String name, long generation) {
        return hasher == null || generation < hasher.firstGeneration() ? name : hasher.of(name);
    }

    public void put(Turn turn, String name, byte[] value) {
        long now = turn.now();
        long generation = now / lifetimeMillis;
        if (generation > newest) {
            if (hasher == null && turn.isStoreSealed()) {
                hasher = NameHasher.from(generation, turn.random());
            }
            // A generation that the clock has passed over is empty.
            if (generation - 1 > newest) {
                filters.put(generation - 1, new NameFilter(cache));
            }
            filters.put(generation, new NameFilter(cache));
            newest = generation;
            oldest = oldest == NO_GENERATION ? generation : oldest;
            generationsChanged = true;
        }
        NameFilter filter = filters.get(generation);
        if (filter != null) {
            filter.add(name);
        }
        Stored stored = new Stored(
                space.number(generation).text(spell(name, generation)),
                new Encoder(VERSION).number(now).bytes(value).toBytes());
        uncommitted.put(stored.key(), stored.value());
        unsaved.add(stored);
    }

    @Override
    public long nextTimerAt() {
        return oldest == NO_GENERATION ? Machine.NEVER : (oldest + 2) * lifetimeMillis;
    }

    /** Frees the generations that have run out. It writes directly, so it comes after the turn's reads. */
    @Override
    public void onTimer(Turn turn) {
        if (turn.now() < nextTimerAt()) {
            return;
        }
        long firstLive = turn.now() / lifetimeMillis - 1;
        if (newest < firstLive) {
            clear(turn);
        } else {
            save(turn);
            turn.deleteRange(space.number(oldest), space.number(firstLive));
            dropFiltersBelow(firstLive);
            oldest = firstLive;
            generationsChanged = true;
        }
    }

    public void clear(Writes writes) {
        if (oldest != NO_GENERATION) {
            writes.deletePrefix(space);
        }
        oldest = NO_GENERATION;
        newest = NO_GENERATION;
        hasher = null;
        generationsChanged = false;
        uncommitted.clear();
        unsaved.clear();
        dropFiltersBelow(Long.MAX_VALUE);
    }

    private void dropFiltersBelow(long generation) {
        Map<Long, NameFilter> dropped = filters.headMap(generation);
        dropped.values().forEach(NameFilter::release);
        dropped.clear();
    }

    @Override
    public void save(Writes writes) {
        if (generationsChanged) {
            generationsChanged = false;
            Encoder out = new Encoder(hasher == null ? VERSION : HASHED_VERSION)
                    .number(oldest)
                    .number(newest);
            if (hasher != null) {
                out.number(hasher.firstGeneration()).bytes(hasher.secret());
            }
            writes.put(space, out.toBytes());
        }
        if (!unsaved.isEmpty()) {
            List<Stored> saved = unsaved;
            unsaved = new ArrayList<>();
            saved.forEach(stored -> writes.put(stored.key(), stored.value()));
            writes.afterCommit(() -> saved.forEach(stored -> uncommitted.remove(stored.key(), stored.value())));
        }
    }
}
