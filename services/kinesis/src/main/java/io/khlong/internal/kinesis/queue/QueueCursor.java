package io.khlong.internal.kinesis.queue;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kinesis.shard.RecordPage;
import io.khlong.internal.kinesis.shard.Shard;
import io.khlong.internal.kinesis.shard.Shards;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * How far a queue has got in each shard. The records beyond that have never been received, and cost the queue nothing.
 * A queue keeps no order, so it reads parents and children alike, and a new shard starts at its first record.
 */
final class QueueCursor {
    private static final int VERSION = 1;
    private static final int SHARDS_PER_ROW = 16;

    /** Each shard may need a read from the store, during which the stream stands still. */
    private static final int SHARDS_PER_TURN = 32;

    private static final int ALL_PLACED = Integer.MAX_VALUE;

    /** The next records of one shard. */
    record Run(Shard shard, RecordPage page) {
        long firstPosition() {
            return page.next() - page.records().size();
        }
    }

    private final Key space;
    private final Key rowSpace;
    private final Shards shards;
    private final long startTime;
    private final Consumer<Shard> onCaughtUp;

    /** A row that is absent holds zeros. */
    private final Map<Integer, long[]> rows = new HashMap<>();

    private final Set<Integer> unsavedRows = new HashSet<>();

    /** The shards that have unread records, in the order of their turns. */
    private final Set<Shard> behind = new LinkedHashSet<>();

    /** The shards from this index on have yet to be given their starting positions. */
    private int placedBelow;

    private boolean placementChanged;

    /** Since the stream was loaded. */
    private long expired;

    QueueCursor(Key space, Shards shards, long startTime, Consumer<Shard> onCaughtUp) {
        this.space = space;
        this.rowSpace = space.tag('p');
        this.shards = shards;
        this.startTime = startTime;

        this.onCaughtUp = onCaughtUp;
    }

    /** Without this, the timer finds each shard's position at the start time, once that has come. */
    void startAtEnds() {
        shards.all().forEach(shard -> moveTo(shard, shard.end()));
        placedBelow = ALL_PLACED;
        placementChanged = true;
    }

    void restore(StoreReader store) {
        byte[] placement = store.get(space);
        placedBelow = placement == null ? 0 : new Decoder(placement, VERSION).integer();
        store.forEach(rowSpace, row -> {
            Decoder in = new Decoder(row.value(), VERSION);
            long[] positions = new long[SHARDS_PER_ROW];
            Arrays.setAll(positions, column -> in.number());
            rows.put((int) row.key().partsAfter(rowSpace).number(), positions);
        });
        shards.all().stream().filter(shard -> positionIn(shard) < shard.end()).forEach(this::arrived);
    }

    boolean hasUnread() {
        return !behind.isEmpty();
    }

    long unread() {
        return behind.stream()
                .mapToLong(shard -> shard.end() - positionIn(shard))
                .sum();
    }

    long expired() {
        return expired;
    }

    /** The shard has a new record. */
    void arrived(Shard shard) {
        if (isPlaced(shard)) {
            behind.add(shard);
        }
    }

    /** The shard has lost records to retention, and may be gone. */
    void trimmed(Shard shard) {
        long missed = shard.start() - positionIn(shard);
        if (missed > 0 && isPlaced(shard)) {
            expired += missed;
            moveTo(shard, shard.start());
        }
        if (shards.find(shard.info().index()) == null) {
            setPosition(shard, 0);
            onCaughtUp.accept(shard);
        }
    }

    /** Reads what the reply has room for. It may pause the turn, and moves past nothing. */
    List<Run> peek(Turn turn, long horizon, ReplyRoom room) {
        List<Run> runs = new ArrayList<>();
        for (Shard shard : behind) {
            if (room.isFull() || runs.size() == SHARDS_PER_TURN) {
                break;
            }
            RecordPage page = shard.read(turn, positionIn(shard), horizon, room.records(), room.bytes());
            if (!room.take(page.records().size(), page.bytes())) {
                break;
            }
            runs.add(new Run(shard, page));
        }
        return runs;
    }

    /** Moves past the run, and past the expired records before it. */
    void pass(Run run) {
        expired += run.firstPosition() - positionIn(run.shard);
        moveTo(run.shard, run.page.next());
    }

    long nextTimerAt() {
        return placedBelow == ALL_PLACED ? Machine.NEVER : startTime;
    }

    /** Places some shards. The timer stays due until all are, so no command sees it half done. It may pause the turn. */
    void onTimer(Turn turn) {
        List<Shard> slice =
                shards.from(placedBelow).stream().limit(SHARDS_PER_TURN).toList();
        long[] positions =
                slice.stream().mapToLong(shard -> shard.seek(turn, startTime)).toArray();
        for (int i = 0; i < positions.length; i++) {
            moveTo(slice.get(i), positions[i]);
        }
        int next = slice.get(slice.size() - 1).info().index() + 1;
        placedBelow = next == shards.nextIndex() ? ALL_PLACED : next;
        placementChanged = true;
    }

    void save(Writes writes) {
        if (placementChanged) {
            placementChanged = false;
            writes.put(space, new Encoder(VERSION).number(placedBelow).toBytes());
        }
        for (int row : unsavedRows) {
            long[] positions = requireNonNull(rows.get(row));
            if (Arrays.stream(positions).allMatch(position -> position == 0)) {
                rows.remove(row);
                writes.delete(rowSpace.number(row));
            } else {
                Encoder out = new Encoder(VERSION);
                Arrays.stream(positions).forEach(out::number);
                writes.put(rowSpace.number(row), out.toBytes());
            }
        }
        unsavedRows.clear();
    }

    private boolean isPlaced(Shard shard) {
        return shard.info().index() < placedBelow;
    }

    private void moveTo(Shard shard, long position) {
        setPosition(shard, position);
        behind.remove(shard);
        if (position < shard.end()) {
            behind.add(shard);
        } else {
            onCaughtUp.accept(shard);
        }
    }

    long positionIn(Shard shard) {
        long[] row = rows.get(shard.info().index() / SHARDS_PER_ROW);
        return row == null ? 0 : row[shard.info().index() % SHARDS_PER_ROW];
    }

    private void setPosition(Shard shard, long position) {
        int index = shard.info().index();
        if (position != positionIn(shard)) {
            rows.computeIfAbsent(index / SHARDS_PER_ROW, row -> new long[SHARDS_PER_ROW])[index % SHARDS_PER_ROW] =
                    position;
            unsavedRows.add(index / SHARDS_PER_ROW);
        }
    }
}
