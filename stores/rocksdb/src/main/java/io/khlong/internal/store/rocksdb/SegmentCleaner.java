package io.khlong.internal.store.rocksdb;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.DaemonThreads;
import io.khlong.internal.engine.store.CommitOutcome;
import io.khlong.internal.engine.store.Space;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.Write;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.rocksdb.RocksDBException;

/**
 * Frees the journal's space. A full segment goes once none of its payloads is live and RocksDB has flushed past it. The
 * survivors of one that is mostly dead are first written again, at the journal's end.
 */
final class SegmentCleaner implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(SegmentCleaner.class.getName());
    private static final long MIB = 1 << 20;

    /** Under load, survivors are moved many at once, or they would land among fresh garbage and be moved again. */
    private static final long WORTHWHILE_BYTES_WHEN_BUSY = 1024 * MIB;

    private static final long BUSY_BYTES_PER_SECOND = MIB / 4;

    /** Other commits wait while this much is written. */
    private static final long MOVE_BYTES = MIB / 2;

    private static final long SURVEY_NANOS_PER_SECOND = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long URGENT_SURVEY_NANOS_PER_SECOND = TimeUnit.MILLISECONDS.toNanos(200);

    /** This bounds what a start replays. */
    private static final int MOST_UNFLUSHED_SEGMENTS = 2;

    private final Journal journal;
    private final SegmentFiles files;
    private final RocksDbReader reader;
    private final DiskReserve disk;
    private final Consumer<List<Write>> onUnlisting;
    private final SegmentSurvey survey;
    private final long worthwhileBytes;
    private final Queue<Segment> filled = new ConcurrentLinkedQueue<>();
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new DaemonThreads("khlong-clean"), new ThreadPoolExecutor.DiscardPolicy());

    /** The files that are no longer listed, each with the moment since when. RocksDB has flushed past the second kind. */
    private final Map<Segment, Long> unlisted = new HashMap<>();

    private final Map<Segment, Long> deletable = new HashMap<>();
    private final AtomicLong fullBytes = new AtomicLong();
    private int unflushedSegments;
    private long sweptEnd = -1;
    private long checkedEnd = -1;
    private boolean wasUrgent;
    private boolean failing;
    private volatile boolean closing;

    SegmentCleaner(
            Journal journal,
            SegmentFiles files,
            RocksDbReader reader,
            DiskReserve disk,
            Consumer<List<Write>> onUnlisting) {
        this.journal = journal;
        this.files = files;
        this.reader = reader;
        this.disk = disk;
        this.onUnlisting = onUnlisting;
        this.survey = new SegmentSurvey(reader.stored());
        this.worthwhileBytes = Math.min(4 * MIB, disk.writeBufferBytes() / 2);
        Set<Long> others =
                new HashSet<>(files.addresses().headSet(journal.openSegment().address()));
        for (Segment segment : Segment.listedIn(reader.stored())) {
            survey.add(segment);
            fullBytes.addAndGet(segment.bytes());
            others.remove(segment.address());
        }
        // A crash came between their unlisting and their deletion.
        for (long address : others) {
            unlisted.put(new Segment(address, files.sizeOf(address)), files.now());
            fullBytes.addAndGet(files.sizeOf(address));
        }
        journal.whenSegmentIsFull(segment -> {
            fullBytes.addAndGet(segment.bytes());
            filled.add(segment);
            thread.execute(() -> reportFailureOf(this::segmentFilled));
        });
        var unused = thread.scheduleWithFixedDelay(() -> reportFailureOf(this::check), 1, 1, TimeUnit.SECONDS);
    }

    /** Of all the journal's files. */
    long usedBytes() {
        return fullBytes.get() + journal.openSegment().bytes();
    }

    private void reportFailureOf(Runnable work) {
        try {
            work.run();
            failing = false;
        } catch (RuntimeException | Error e) {
            LOG.log(failing || closing ? Level.DEBUG : Level.WARNING, "Cannot reclaim disk space", e);
            failing = true;
        }
    }

    private synchronized void segmentFilled() {
        dropDead(0);
        // A small disk could fill before the next check.
        if (spareBytes() < WORTHWHILE_BYTES_WHEN_BUSY) {
            emptySparse(false);
        }
    }

    /** Comes every second. */
    synchronized void check() {
        Segment open = journal.openSegment();
        long end = open.address() + open.bytes();
        boolean urgent = isUrgent();
        boolean quiet = urgent || end - checkedEnd < BUSY_BYTES_PER_SECOND;
        checkedEnd = end;
        if (quiet
                && open.bytes() >= worthwhileBytes
                && isSparse(open, survey.estimate(journal.openPointers()).liveBytes())) {
            journal.beginSegment();
        }
        takeFilled();
        if ((urgent && !wasUrgent) || (end != sweptEnd && !survey.isSweeping())) {
            sweptEnd = end;
            survey.beginSweep(urgent);
        }
        wasUrgent = urgent;
        dropDead(urgent ? URGENT_SURVEY_NANOS_PER_SECOND : SURVEY_NANOS_PER_SECOND);
        emptySparse(quiet);
    }

    /** Leaves no replaced or deleted value in any file. */
    synchronized void rewriteEverything() {
        if (!journal.beginSegment()) {
            throw new StoreException("Cannot make a new file in " + files.folder());
        }
        takeFilled();
        for (Segment segment : List.copyOf(survey.segments())) {
            empty(segment);
            deleteUnlisted();
        }
    }

    private long spareBytes() {
        return disk.space().freeBytes() - disk.space().reserveBytes();
    }

    private boolean isUrgent() {
        return disk.space().level() != Space.Level.AMPLE;
    }

    private boolean isSparse(Segment segment, long liveBytes) {
        return liveBytes < segment.bytes() * (isUrgent() ? 0.95 : 0.5);
    }

    private void takeFilled() {
        for (Segment segment = filled.poll(); segment != null; segment = filled.poll()) {
            survey.add(segment);
            unflushedSegments++;
        }
    }

    private synchronized void dropDead(long surveyNanos) {
        List<Segment> dead;
        do {
            takeFilled();
            dead = survey.findDead(surveyNanos);
            unlist(dead);
            deleteUnlisted();
        } while (!dead.isEmpty() && !closing);
    }

    private void emptySparse(boolean quiet) {
        List<Segment> sparse = survey.segments().stream()
                .filter(segment -> isSparse(segment, survey.liveBytesOf(segment)))
                .sorted(Comparator.comparingDouble(segment -> (double) survey.liveBytesOf(segment) / segment.bytes()))
                .toList();
        long garbage = sparse.stream()
                .mapToLong(segment -> segment.bytes() - survey.liveBytesOf(segment))
                .sum();
        if (garbage < Math.max(worthwhileBytes, quiet ? 0 : Math.min(WORTHWHILE_BYTES_WHEN_BUSY, spareBytes() / 2))) {
            return;
        }
        for (Segment segment : sparse) {
            // While a backup keeps old files, moving would only take more space.
            if (closing || !deletable.isEmpty()) {
                return;
            }
            disk.makeRoom();
            if (survey.segments().contains(segment)
                    && isSparse(segment, survey.liveBytesOf(segment))
                    && survey.liveBytesOf(segment) + worthwhileBytes
                            < disk.space().freeBytes()) {
                empty(segment);
                dropDead(0);
            }
        }
    }

    private void empty(Segment segment) {
        Map<Write.Put, byte[]> values = new LinkedHashMap<>();
        long bytes = 0;
        for (Write.Put pointer : segment.pointers(reader.stored())) {
            if (survey.isLive(pointer)) {
                values.put(pointer, reader.valueOf(pointer.value()));
                bytes += SegmentSurvey.bytesOf(pointer);
            }
            if (bytes >= MOVE_BYTES) {
                move(values);
                bytes = 0;
            }
        }
        move(values);
        unlist(List.of(segment));
    }

    /** A value that was replaced or deleted while it was being read must not come back. */
    private void move(Map<Write.Put, byte[]> values) {
        if (!values.isEmpty()) {
            commit(() -> values.entrySet().stream()
                    .filter(entry -> survey.isLive(entry.getKey()))
                    .<Write>map(entry -> new Write.Put(entry.getKey().key(), entry.getValue()))
                    .toList());
            values.clear();
        }
    }

    private void unlist(List<Segment> segments) {
        if (segments.isEmpty()) {
            return;
        }
        List<Write> deletes = segments.stream()
                .flatMap(segment -> segment.unlisting().stream())
                .toList();
        commit(() -> deletes);
        onUnlisting.accept(deletes);
        for (Segment segment : segments) {
            survey.remove(segment);
            unlisted.put(segment, files.now());
        }
    }

    private void commit(Supplier<List<Write>> writes) {
        if (journal.commit(writes) instanceof CommitOutcome.Unknown unknown) {
            throw new StoreException(String.valueOf(unknown.cause().getMessage()), unknown.cause());
        }
    }

    private void deleteUnlisted() {
        try {
            // First too, since the flush may need the space.
            deleteUnread();
            if (!unlisted.isEmpty() || unflushedSegments >= MOST_UNFLUSHED_SEGMENTS) {
                Journal.flush(reader.db(), disk);
                unflushedSegments = 0;
                deletable.putAll(unlisted);
                unlisted.clear();
                deleteUnread();
            }
        } catch (IOException | RocksDBException e) {
            throw new StoreException(String.valueOf(e.getMessage()), e);
        }
    }

    private void deleteUnread() throws IOException {
        for (Segment segment : List.copyOf(deletable.keySet())) {
            if (!files.mayBeRead(segment.address(), requireNonNull(deletable.get(segment)))) {
                files.delete(segment.address());
                fullBytes.addAndGet(-segment.bytes());
                deletable.remove(segment);
            }
        }
    }

    @Override
    public void close() {
        closing = true;
        SpaceReclaimer.stop(thread);
    }
}
