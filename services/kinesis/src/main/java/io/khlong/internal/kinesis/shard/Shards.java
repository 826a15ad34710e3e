package io.khlong.internal.kinesis.shard;

import static io.khlong.internal.engine.Invariants.check;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.WaitList;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kinesis.record.HashKey;
import io.khlong.internal.kinesis.record.HashRange;
import io.khlong.internal.kinesis.record.SequenceNumbers;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The shards of one stream. The open ones always tile the hash space: a split or merge changes memory within one turn,
 * and is saved in one commit. Nothing here that a put or a read does takes longer with more shards but a search.
 */
public final class Shards {
    public static final int MAX_OPEN = 10_000;

    /** Closed shards stay in memory until they expire, so their number needs a bound too. */
    public static final int MAX_RETAINED = 100_000;

    public static final long BYTES_PER_SHARD = 1_100;

    private static final int VERSION = 2;

    /** The logs' bounds share rows, so that a commit that touches every shard writes about one row for each, not two. */
    static final int BOUNDS_PER_ROW = 16;

    public final StreamTraffic traffic = new StreamTraffic(null);

    /** Woken when any shard grows, opens or closes. */
    public final WaitList watches = new WaitList();

    public final Staging staging;

    private final long streamId;
    private final long createdAt;
    private final Cache cache;
    private final Key infoSpace;
    private final Key boundsSpace;
    private final NavigableMap<Integer, Shard> byIndex = new TreeMap<>();
    private final OpenShards open = new OpenShards();
    private final Set<Shard> unsavedInfos = new LinkedHashSet<>();

    /** How many records the shards that have expired ever took. */
    private long recordsOfExpiredShards;

    private long storedBytes;
    private long recordsEver;
    private long changes;
    private long changesAtLastExpiry;

    public Shards(long streamId, long createdAt, Cache cache) {
        this.streamId = streamId;
        this.createdAt = createdAt;
        this.cache = cache;
        this.infoSpace = Keyspace.resource(streamId).tag('s');
        this.boundsSpace = Keyspace.resource(streamId).tag('b');
        this.staging = new Staging(this, Keyspace.resource(streamId).tag('g'));
    }

    public void restore(StoreReader store) {
        byte[] expired = store.get(expiredKey());
        recordsOfExpiredShards = expired == null ? 0 : new Decoder(expired, VERSION).number();
        Map<Integer, ShardLog> logs = new HashMap<>();
        store.forEach(boundsSpace, row -> {
            Decoder in = new Decoder(row.value(), VERSION);
            for (int left = in.integer(); left > 0; left--) {
                int index = in.integer();
                logs.put(index, ShardLog.decode(logSpace(index), cache, in));
            }
        });
        store.forEach(infoSpace, row -> {
            ShardInfo info = ShardInfo.decode(row.value());
            install(info, requireNonNull(logs.get(info.index()), "The store has lost a shard's bounds"));
        });
        recordsEver = recordsOfExpiredShards
                + byIndex.values().stream().mapToLong(Shard::end).sum();
        staging.restore(store);
    }

    /** Open and closed, in the order of their ids. */
    public Collection<Shard> all() {
        return Collections.unmodifiableCollection(byIndex.values());
    }

    public Collection<Shard> from(int index) {
        return Collections.unmodifiableCollection(byIndex.tailMap(index, true).values());
    }

    public @Nullable Shard find(int index) {
        return byIndex.get(index);
    }

    public @Nullable Shard find(String id) {
        return byIndex.get(ShardInfo.indexOf(id));
    }

    /** What all its sequence numbers start with. */
    public String numberPrefix() {
        return new SequenceNumbers(createdAt, streamId, 0).streamPrefix();
    }

    /** Open and closed. */
    public int count() {
        return byIndex.size();
    }

    /** How many records the stream has ever taken. */
    public long recordsEver() {
        return recordsEver;
    }

    /** How many changes there have been since the stream was loaded. */
    public long changes() {
        return changes;
    }

    public boolean anyExpiredSince(long earlierChanges) {
        return changesAtLastExpiry > earlierChanges;
    }

    public List<Shard> changedSince(long earlierChanges) {
        return byIndex.values().stream()
                .filter(shard -> shard.changedAt > earlierChanges)
                .toList();
    }

    public long storedBytes() {
        return storedBytes;
    }

    public int openCount() {
        return open.count();
    }

    /** The newest shard is always open, so it is never gone. */
    public int nextIndex() {
        return byIndex.isEmpty() ? 0 : byIndex.lastKey() + 1;
    }

    public boolean hasRoomFor(int moreOpen, int moreRetained) {
        return open.count() + moreOpen <= MAX_OPEN && byIndex.size() + moreRetained <= MAX_RETAINED;
    }

    /** The open shard whose range holds the key. */
    public Shard holding(HashKey key) {
        return open.holding(key);
    }

    /** Each open shard in turn. */
    public Shard nextInTurn() {
        return open.nextInTurn();
    }

    /** Returns the record's position. */
    public long append(Shard shard, byte[] record, long now) {
        announce(shard);
        shard.readers.wakeAll();
        storedBytes += record.length;
        recordsEver++;
        long position = shard.log.append(record, now);
        staging.appended(shard, position, record, now);
        return position;
    }

    /** The key starts the upper child. */
    public void split(Shard parent, HashKey key, long now) {
        HashRange range = parent.info.range();
        check(key.compareTo(range.first()) > 0 && key.compareTo(range.last()) <= 0, "both children have keys");
        close(parent, now);
        List<Integer> parents = List.of(parent.info.index());
        openShard(new HashRange(range.first(), key.plus(-1)), parents, now);
        openShard(new HashRange(key, range.last()), parents, now);
    }

    public void merge(Shard parent, Shard adjacent, long now) {
        HashRange one = parent.info.range();
        HashRange other = adjacent.info.range();
        check(one.isJustBelow(other) || other.isJustBelow(one), "merged shards are adjacent");
        close(parent, now);
        close(adjacent, now);
        HashRange both = one.isJustBelow(other)
                ? new HashRange(one.first(), other.last())
                : new HashRange(other.first(), one.last());
        openShard(both, List.of(parent.info.index(), adjacent.info.index()), now);
    }

    /** Drops the records from before the horizon, and the shard too if it closed before then. It may pause the turn. */
    void expire(Turn turn, Shard shard, long horizon) {
        long before = shard.storedBytes();
        shard.log.trim(turn, horizon);
        storedBytes -= before - shard.storedBytes();
        changed(shard);
        if (shard.info.closedAt() < horizon) {
            byIndex.remove(shard.info.index());
            recordsOfExpiredShards += shard.end();
            changesAtLastExpiry = changes;
            unsavedInfos.add(shard);
        }
    }

    public void save(Writes writes) {
        staging.save(writes);
        if (unsavedInfos.isEmpty()) {
            return;
        }
        if (unsavedInfos.stream().anyMatch(shard -> !byIndex.containsKey(shard.info.index()))) {
            writes.put(
                    expiredKey(),
                    new Encoder(VERSION).number(recordsOfExpiredShards).toBytes());
        }
        for (Shard shard : unsavedInfos) {
            Key key = infoSpace.number(shard.info.index());
            if (byIndex.containsKey(shard.info.index())) {
                writes.put(key, shard.info.encode());
            } else {
                shard.log.release();
                writes.delete(key);
            }
        }
        unsavedInfos.clear();
    }

    /** Returns the memory of a stream whose keys are being deleted. */
    public void release() {
        staging.release();
        byIndex.values().forEach(shard -> shard.log.release());
        unsavedInfos.forEach(shard -> shard.log.release());
    }

    void saveBounds(Writes writes, int row) {
        Collection<Shard> members =
                byIndex.subMap(row * BOUNDS_PER_ROW, (row + 1) * BOUNDS_PER_ROW).values();
        if (members.isEmpty()) {
            writes.delete(boundsSpace.number(row));
        } else {
            Encoder out = new Encoder(VERSION, 40 * BOUNDS_PER_ROW)
                    .list(members, (shard, to) -> shard.log.encode(to.number(shard.info.index())));
            writes.put(boundsSpace.number(row), out.toBytes());
        }
    }

    void openShard(HashRange range, List<Integer> parents, long now) {
        int index = nextIndex();
        Shard shard =
                install(new ShardInfo(index, range, parents, now, Machine.NEVER), new ShardLog(logSpace(index), cache));
        changed(shard);
        unsavedInfos.add(shard);
    }

    private Shard install(ShardInfo info, ShardLog log) {
        Shard shard = new Shard(info, new SequenceNumbers(createdAt, streamId, info.index()), log, traffic, cache);
        storedBytes += shard.storedBytes();
        byIndex.put(info.index(), shard);
        if (info.isOpen()) {
            open.add(shard);
        }
        info.parents().stream()
                .map(byIndex::get)
                .filter(Objects::nonNull)
                .forEach(parent -> parent.children.add(shard));
        return shard;
    }

    private void close(Shard shard, long now) {
        open.remove(shard);
        shard.info = shard.info.closed(now);
        changed(shard);
        unsavedInfos.add(shard);
        shard.readers.wakeAll();
    }

    private void changed(Shard shard) {
        announce(shard);
        staging.changed(shard);
    }

    private void announce(Shard shard) {
        shard.changedAt = ++changes;
        watches.wakeAll();
    }

    private Key logSpace(int index) {
        return Keyspace.resource(streamId).tag('l').number(index);
    }

    private Key expiredKey() {
        return Keyspace.resource(streamId).tag('x');
    }
}
