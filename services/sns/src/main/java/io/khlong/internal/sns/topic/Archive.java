package io.khlong.internal.sns.topic;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.state.Log;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Scan;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.sns.message.Notice;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A FIFO topic's past messages: a log, and for each minute that has any a mark at the first. */
final class Archive implements StatePart {
    private static final int VERSION = 2;
    private static final int NOTICE_VERSION = 1;
    private static final long MINUTE_MILLIS = 60_000;

    /** Space is freed this long after the retention period, so that it is freed in few, large steps. */
    private static final long SLACK_MILLIS = Duration.ofHours(1).toMillis();

    private final Key space;
    private final Key marks;
    private final Cache cache;
    private final Map<Long, byte[]> unsavedMarks = new HashMap<>();
    private Log log;

    /** Zero while there is no archive. */
    private long retentionMillis;

    private long enabledAt;
    private long oldestMinute = Machine.NEVER;
    private long newestMinute = -1;
    private boolean changed;

    // Both leave out the messages that were stored in version 1, which kept no sizes.
    private long writtenBytes;
    private long trimmedBytes;

    Archive(Key space, Cache cache) {
        this.space = space;
        this.marks = space.tag('m');
        this.cache = cache;
        this.log = new Log(space.tag('l'), cache, 0, 0);
    }

    void restore(StoreReader store, long retention) {
        retentionMillis = retention;
        byte[] head = store.get(space);
        if (head != null) {
            Decoder in = new Decoder(head, VERSION);
            log = new Log(space.tag('l'), cache, in.number(), in.number());
            enabledAt = in.number();
            oldestMinute = in.number();
            newestMinute = in.number();
            writtenBytes = sizeIn(in);
            trimmedBytes = sizeIn(in);
        }
    }

    private static long sizeIn(Decoder in) {
        return in.version() < 2 ? 0 : in.number();
    }

    long bytes() {
        return writtenBytes - trimmedBytes;
    }

    /** A retention of zero erases it. */
    void configure(Turn turn, long retention) {
        if (retention > 0) {
            // A longer period does not bring back what a shorter one has let go.
            enabledAt = isEnabled() ? beginsAt(turn.now()) : turn.now();
            changed = true;
        } else if (isEnabled()) {
            log.release();
            log = new Log(space.tag('l'), cache, 0, 0);
            trimmedBytes = writtenBytes;
            unsavedMarks.clear();
            oldestMinute = Machine.NEVER;
            newestMinute = -1;
            changed = false;
            turn.deletePrefix(space);
        }
        retentionMillis = retention;
    }

    boolean isEnabled() {
        return retentionMillis > 0;
    }

    /** The earliest moment that can be replayed. */
    long beginsAt(long now) {
        return Math.max(enabledAt, now - retentionMillis);
    }

    long end() {
        return log.end();
    }

    long start() {
        return log.start();
    }

    void add(Notice notice) {
        byte[] stored = notice.encode(
                        new Encoder(NOTICE_VERSION, notice.content().size() + 256))
                .toBytes();
        long sequence = log.append(stored);
        long minute = notice.timestamp() / MINUTE_MILLIS;
        if (minute != newestMinute) {
            newestMinute = minute;
            oldestMinute = Math.min(oldestMinute, minute);
            unsavedMarks.put(
                    minute,
                    new Encoder(VERSION).number(sequence).number(writtenBytes).toBytes());
        }
        writtenBytes += stored.length;
        changed = true;
    }

    /** A position from which every message of this time or later follows, after at most a minute of earlier ones. */
    long seek(Turn turn, long time) {
        Scan.Row mark = firstMark(turn, time / MINUTE_MILLIS);
        return mark == null ? log.end() : new Decoder(mark.value(), VERSION).number();
    }

    List<Notice> read(Turn turn, long from, int maxEntries, long maxBytes) {
        return log.read(turn, from, Math.min(log.end(), from + maxEntries), maxBytes).stream()
                .map(stored -> Notice.decode(new Decoder(stored, NOTICE_VERSION)))
                .toList();
    }

    @Override
    public long nextTimerAt() {
        return oldestMinute == Machine.NEVER
                ? Machine.NEVER
                : oldestMinute * MINUTE_MILLIS + retentionMillis + SLACK_MILLIS;
    }

    @Override
    public void onTimer(Turn turn) {
        long firstKept = (turn.now() - retentionMillis) / MINUTE_MILLIS;
        Scan.Row mark = firstMark(turn, firstKept);
        Decoder kept = mark == null ? null : new Decoder(mark.value(), VERSION);
        log.trimTo(kept == null ? log.end() : kept.number());
        trimmedBytes = kept == null ? writtenBytes : sizeIn(kept);
        turn.deleteRange(marks.number(oldestMinute), marks.number(firstKept));
        oldestMinute =
                mark == null ? Machine.NEVER : mark.key().partsAfter(marks).number();
        changed = true;
    }

    private Scan.@Nullable Row firstMark(Turn turn, long minute) {
        for (Key from = marks.number(minute); from != null; ) {
            Scan scan = turn.scan(from, marks.prefixEnd(), 1, Long.MAX_VALUE);
            if (!scan.rows().isEmpty()) {
                return scan.rows().get(0);
            }
            from = scan.resumeAt();
        }
        return null;
    }

    @Override
    public void save(Writes writes) {
        if (!changed) {
            return;
        }
        changed = false;
        log.save(writes);
        unsavedMarks.forEach((minute, mark) -> writes.put(marks.number(minute), mark));
        unsavedMarks.clear();
        Encoder head = new Encoder(VERSION).number(log.start()).number(log.end());
        writes.put(
                space,
                head.number(enabledAt)
                        .number(oldestMinute)
                        .number(newestMinute)
                        .number(writtenBytes)
                        .number(trimmedBytes)
                        .toBytes());
    }
}
