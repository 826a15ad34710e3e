package io.khlong.internal.store.rocksdb;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.store.Write;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Estimates how much of each full segment is live. A delete does not say which payload it ends, so the segments are
 * visited in turn, and RocksDB is asked about a sample of their payloads. One thread at a time may use it.
 */
final class SegmentSurvey {
    private static final int SAMPLES = 32;

    /** In a larger store, most visits ask only about one payload that was live before, and go on if it still is. */
    private static final int SAMPLED_PER_SWEEP = 64;

    /** A busy queue's segments die just after they have filled. */
    private static final int YOUNG_SEGMENTS = 3;

    private static final int MOST_DEAD_AT_ONCE = 32;

    /** What a write takes in the journal besides its key and value. */
    private static final int OVERHEAD_BYTES = 32;

    /** It has no bytes only if that is certain. The probe is a live pointer, if one is known. */
    record Estimate(long liveBytes, Write.@Nullable Put probe) {}

    private final StoreReader rows;
    private final NavigableMap<Segment, Estimate> estimates = new TreeMap<>(Comparator.comparingLong(Segment::address));
    private final Deque<Segment> toVisit = new ArrayDeque<>();
    private final Set<Segment> young = new HashSet<>();
    private final RandomGenerator random = new SplittableRandom();
    private boolean thorough;

    /** The rows are as RocksDB holds them. */
    SegmentSurvey(StoreReader rows) {
        this.rows = rows;
    }

    Set<Segment> segments() {
        return Collections.unmodifiableSet(estimates.keySet());
    }

    long liveBytesOf(Segment segment) {
        return requireNonNull(estimates.get(segment)).liveBytes();
    }

    void add(Segment segment) {
        estimates.put(segment, new Estimate(segment.bytes(), null));
        young.clear();
        estimates.descendingKeySet().stream().limit(YOUNG_SEGMENTS).forEach(young::add);
    }

    void remove(Segment segment) {
        estimates.remove(segment);
    }

    boolean isSweeping() {
        return !toVisit.isEmpty();
    }

    /** A thorough one samples every segment. */
    void beginSweep(boolean thoroughly) {
        thorough = thoroughly;
        toVisit.clear();
        toVisit.addAll(estimates.keySet());
    }

    /** Returns some segments that are wholly dead. The time is how long it may spend on old ones that are not. */
    List<Segment> findDead(long nanos) {
        Set<Segment> dead = new LinkedHashSet<>();
        young.stream().filter(segment -> isDead(segment, false)).forEach(dead::add);
        young.clear();
        for (long left = nanos; left > 0 && isSweeping() && dead.size() < MOST_DEAD_AT_ONCE; ) {
            Segment segment = toVisit.remove();
            long start = System.nanoTime();
            if (isDead(segment, thorough || random.nextInt(estimates.size() + 1) < SAMPLED_PER_SWEEP)) {
                dead.add(segment);
            } else {
                left -= System.nanoTime() - start;
            }
        }
        return List.copyOf(dead);
    }

    private boolean isDead(Segment segment, boolean sampleAnyway) {
        Estimate known = estimates.get(segment);
        if (known == null || (!sampleAnyway && known.probe() != null && isLive(known.probe()))) {
            return false;
        }
        Estimate estimate = estimate(segment.pointers(rows));
        estimates.put(segment, estimate);
        return estimate.liveBytes() == 0;
    }

    /** The sample has a random point in each equal part of the bytes. Even steps could meet only one queue of several. */
    Estimate estimate(List<Write.Put> pointers) {
        long total = pointers.stream().mapToLong(SegmentSurvey::bytesOf).sum();
        List<Write.Put> live = new ArrayList<>();
        int taken = 0;
        double nextPoint = random.nextDouble();
        long passed = 0;
        for (Write.Put pointer : pointers) {
            passed += bytesOf(pointer);
            int hits = 0;
            while (taken < SAMPLES && nextPoint * total <= (double) passed * SAMPLES) {
                hits++;
                nextPoint = ++taken + random.nextDouble();
            }
            if (hits > 0 && isLive(pointer)) {
                live.addAll(Collections.nCopies(hits, pointer));
            }
        }
        if (!live.isEmpty()) {
            return new Estimate(total * live.size() / SAMPLES, live.get(random.nextInt(live.size())));
        }
        return pointers.stream()
                .filter(this::isLive)
                .findFirst()
                .map(survivor -> new Estimate(bytesOf(survivor), survivor))
                .orElse(new Estimate(0, null));
    }

    boolean isLive(Write.Put pointer) {
        return Arrays.equals(rows.get(pointer.key()), pointer.value());
    }

    static long bytesOf(Write.Put pointer) {
        return OVERHEAD_BYTES
                + pointer.key().bytes().length
                + (long) requireNonNull(PayloadPointer.decode(pointer.value())).length();
    }
}
