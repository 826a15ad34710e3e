package io.khlong.internal.store.rocksdb;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.store.CommitOutcome;
import io.khlong.internal.engine.store.Space;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.Write;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/**
 * Frees the journal's space. A full segment goes once none of its payloads is live and RocksDB has flushed past it. The
 * survivors of one that is mostly dead are first written again, at the journal's end.
 */
final class SegmentCleaner implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(SegmentCleaner.class.getName());
    private static final long MIB = 1 << 20;
    private static final long WORTHWHILE_BYTES = 4 * MIB;

    /** Under load, survivors are moved many at once, or they would land among fresh garbage and be moved again. */
    private static final long WORTHWHILE_BYTES_WHEN_BUSY = 1024 * MIB;

    /** Other commits wait while this much is written. */
    private static final long MOVE_BYTES = MIB / 2;

    /** How long a round may look at segments that turn out to be live. */
    private static final long SURVEY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private static final long URGENT_SURVEY_NANOS = 20 * SURVEY_NANOS;
    private static final long CHECK_EVERY_SECONDS = 3;

    /** This bounds what a start replays. */
    private static final int MOST_UNFLUSHED_SEGMENTS = 2;

    private final RocksDB db;
    private final Journal journal;
    private final SegmentFiles files;
    private final RocksDbReader reader;
    private final DiskReserve disk;
    private final Consumer<List<Write>> onCommit;
    private final Queue<Segment> filled = new ConcurrentLinkedQueue<>();
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new DaemonThreads("khlong-clean"), new ThreadPoolExecutor.DiscardPolicy());

    /** The estimated live bytes of each listed segment. */
    private final Map<Segment, Long> live = new TreeMap<>(Comparator.comparingLong(Segment::address));

    private final Deque<Segment> toSurvey = new ArrayDeque<>();
    private final Deque<Segment> toEmpty = new ArrayDeque<>();

    /** The files that are no longer listed, with the moment since when, before and after RocksDB has flushed that. */
    private final Map<Segment, Long> unlisted = new HashMap<>();

    private final Map<Segment, Long> deletable = new HashMap<>();
    private final AtomicLong fullBytes = new AtomicLong();
    private int unflushedSegments;
    private long surveyedEnd = -1;
    private long checkedEnd = -1;
    private long ticks;
    private boolean failing;
    private volatile boolean closing;

    SegmentCleaner(
            RocksDB db,
            Journal journal,
            SegmentFiles files,
            RocksDbReader reader,
            DiskReserve disk,
            Consumer<List<Write>> onCommit) {
        this.db = db;
        this.journal = journal;
        this.files = files;
        this.reader = reader;
        this.disk = disk;
        this.onCommit = onCommit;
        Set<Long> others =
                new HashSet<>(files.addresses().headSet(journal.openSegment().address()));
        for (Segment segment : Segment.listedIn(reader.stored())) {
            live.put(segment, segment.bytes());
            fullBytes.addAndGet(segment.bytes());
            others.remove(segment.address());
        }
        // A crash came between their unlisting and their deletion.
        others.forEach(address -> unlisted.put(new Segment(address, 0), files.now()));
        journal.whenSegmentIsFull(segment -> {
            fullBytes.addAndGet(segment.bytes());
            filled.add(segment);
            thread.execute(() -> reportFailureOf(() -> clean(false)));
        });
        var unused = thread.scheduleWithFixedDelay(() -> reportFailureOf(this::tick), 1, 1, TimeUnit.SECONDS);
    }

    /** Of all the journal's files. */
    long usedBytes() {
        return fullBytes.get() + journal.openSegment().bytes();
    }

    private void reportFailureOf(Runnable work) {
        try {
            work.run();
            failing = false;
        } catch (RuntimeException e) {
            LOG.log(failing || closing ? Level.DEBUG : Level.WARNING, "Cannot reclaim disk space: " + e.getMessage());
            failing = true;
        }
    }

    private synchronized void tick() {
        if (++ticks % CHECK_EVERY_SECONDS == 0 || isUrgent() || !toSurvey.isEmpty()) {
            check();
        }
    }

    synchronized void check() {
        Segment open = journal.openSegment();
        long end = open.address() + open.bytes();
        boolean quiet = end - checkedEnd < MIB || isUrgent();
        checkedEnd = end;
        if (quiet && open.bytes() >= Math.min(WORTHWHILE_BYTES, disk.writeBufferBytes() / 2)) {
            long liveBytes = new SegmentUse(journal.openPointers(), reader.stored()).liveBytes();
            if (isSparse(open, liveBytes)) {
                journal.beginSegment();
            }
        }
        clean(quiet);
    }

    /** Leaves no replaced or deleted value in any file. Nothing else may be committing. */
    synchronized void rewriteEverything() {
        journal.beginSegment();
        takeFilled();
        toEmpty.addAll(live.keySet());
        clean(true);
    }

    private synchronized void clean(boolean quiet) {
        do {
            takeFilled();
            survey();
            if (toEmpty.isEmpty()) {
                chooseSparse(quiet);
            }
            // Only so much is moved before the old files go, since the disk may be nearly full.
            for (long moved = 0; moved < disk.writeBufferBytes() / 2 && !toEmpty.isEmpty() && !closing; ) {
                moved += empty(toEmpty.remove());
            }
            deleteUnlisted();
        } while (!toEmpty.isEmpty() && !closing);
    }

    private boolean isUrgent() {
        return disk.space().level() != Space.Level.AMPLE;
    }

    private boolean isSparse(Segment segment, long liveBytes) {
        return liveBytes < segment.bytes() * (isUrgent() ? 0.85 : 0.5);
    }

    private void takeFilled() {
        if (toSurvey.isEmpty()) {
            Segment open = journal.openSegment();
            if (surveyedEnd != open.address() + open.bytes()) {
                surveyedEnd = open.address() + open.bytes();
                toSurvey.addAll(live.keySet());
            }
        }
        for (Segment segment = filled.poll(); segment != null; segment = filled.poll()) {
            live.put(segment, segment.bytes());
            toSurvey.addFirst(segment);
            unflushedSegments++;
        }
    }

    private void survey() {
        long nanosLeft = isUrgent() ? URGENT_SURVEY_NANOS : SURVEY_NANOS;
        List<Segment> dead = new ArrayList<>();
        while (nanosLeft > 0 && !toSurvey.isEmpty() && !closing) {
            Segment segment = toSurvey.remove();
            if (live.containsKey(segment)) {
                long start = System.nanoTime();
                long liveBytes = useOf(segment).liveBytes();
                live.put(segment, liveBytes);
                if (liveBytes == 0) {
                    dead.add(segment);
                } else {
                    nanosLeft -= System.nanoTime() - start;
                }
            }
        }
        dead.forEach(this::unlist);
    }

    private void chooseSparse(boolean quiet) {
        List<Segment> sparse = live.keySet().stream()
                .filter(segment -> isSparse(segment, requireNonNull(live.get(segment))))
                .sorted(Comparator.comparing(live::get))
                .toList();
        long garbage = sparse.stream()
                .mapToLong(segment -> segment.bytes() - requireNonNull(live.get(segment)))
                .sum();
        Space space = disk.space();
        long affordable = Math.min(WORTHWHILE_BYTES_WHEN_BUSY, (space.freeBytes() - space.reserveBytes()) / 2);
        if (garbage >= Math.max(Math.min(WORTHWHILE_BYTES, disk.writeBufferBytes() / 2), quiet ? 0 : affordable)) {
            toEmpty.addAll(sparse);
        }
    }

    /** Returns how many bytes it has moved. */
    private long empty(Segment segment) {
        if (!live.containsKey(segment)) {
            return 0;
        }
        SegmentUse use = useOf(segment);
        Map<Write.Put, byte[]> values = new LinkedHashMap<>();
        long moved = 0;
        long unmoved = 0;
        for (Write.Put pointer : use.pointers()) {
            if (use.isLive(pointer)) {
                values.put(pointer, reader.valueOf(pointer.value()));
                unmoved += SegmentUse.bytesOf(pointer);
            }
            if (unmoved >= MOVE_BYTES) {
                move(values, use);
                moved += unmoved;
                unmoved = 0;
            }
        }
        move(values, use);
        unlist(segment);
        return moved + unmoved;
    }

    /** A value that was replaced or deleted while it was being read must not come back. */
    private void move(Map<Write.Put, byte[]> values, SegmentUse use) {
        if (!values.isEmpty()) {
            commit(() -> values.entrySet().stream()
                    .filter(entry -> use.isLive(entry.getKey()))
                    .<Write>map(entry -> new Write.Put(entry.getKey().key(), entry.getValue()))
                    .toList());
            values.clear();
        }
    }

    private SegmentUse useOf(Segment segment) {
        return new SegmentUse(segment.pointers(reader.stored()), reader.stored());
    }

    private void unlist(Segment segment) {
        commit(segment::unlisting);
        onCommit.accept(segment.unlisting());
        live.remove(segment);
        unlisted.put(segment, files.now());
    }

    private void commit(Supplier<List<Write>> writes) {
        if (journal.commit(writes) instanceof CommitOutcome.Unknown unknown) {
            throw new StoreException(String.valueOf(unknown.cause().getMessage()), unknown.cause());
        }
    }

    private void deleteUnlisted() {
        try {
            if (!unlisted.isEmpty() || unflushedSegments >= MOST_UNFLUSHED_SEGMENTS) {
                Journal.flush(db, disk);
                unflushedSegments = 0;
                deletable.putAll(unlisted);
                unlisted.clear();
            }
            for (Segment segment : List.copyOf(deletable.keySet())) {
                if (!files.mayBeRead(segment.address(), requireNonNull(deletable.get(segment)))) {
                    files.delete(segment.address());
                    fullBytes.addAndGet(-segment.bytes());
                    deletable.remove(segment);
                }
            }
        } catch (IOException | RocksDBException e) {
            throw new StoreException(String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public void close() {
        closing = true;
        SpaceReclaimer.stop(thread);
    }
}
