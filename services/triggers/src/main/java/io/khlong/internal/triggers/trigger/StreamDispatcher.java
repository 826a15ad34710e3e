package io.khlong.internal.triggers.trigger;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kinesis.source.ShardSource;
import io.khlong.internal.outbound.retry.RetryLimit;
import io.khlong.internal.triggers.event.BatchResult;
import io.khlong.internal.triggers.event.FailureNotice;
import io.khlong.internal.triggers.event.ShardRecords;
import io.khlong.internal.triggers.event.SkippedRange;
import io.khlong.internal.triggers.settings.TriggerSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a stream, lane by lane. No records are kept between attempts: a retry reads them again from the checkpoint. */
final class StreamDispatcher extends Dispatcher {
    /** A stream can have 100,000 lanes, so a turn starts only so many. */
    private static final int READS_PER_TURN = 64;

    private static final long UNANSWERED_PAUSE_MILLIS = 100;

    private final ShardCheckpoints checkpoints;
    private ShardSource.Version seen = ShardSource.Version.NONE;

    StreamDispatcher(Trigger trigger) {
        super(trigger);
        this.checkpoints = new ShardCheckpoints(trigger);
    }

    void begin(ShardSource.Changes stream) {
        checkpoints.begin(stream, options().atLatest());
    }

    private TriggerSettings.StreamOptions options() {
        return requireNonNull(trigger.settings.stream());
    }

    private ShardSource.Reader reader() {
        return new ShardSource.Reader(trigger.address, trigger.settings.sourceArn());
    }

    @Override
    long startBatches(Turn turn) {
        watch(turn, () -> new ShardSource.Await(reader(), seen), this::noticed);
        for (int started = 0; checkpoints.hasDue(turn.now()) && memory.openBatches() < mostBatches(); started++) {
            if (started == READS_PER_TURN) {
                return turn.now();
            }
            memory.expect(checkpoints.nextDue().neededBytes);
            BatchMemory.Loan loan = memory.tryBorrow(turn, trigger.settings);
            if (loan == null) {
                return Machine.NEVER;
            }
            read(turn, checkpoints.takeDue(), loan);
        }
        memory.stopAsking();
        return checkpoints.nextWakeAt();
    }

    private void noticed(Turn turn, ShardSource.Reply reply) {
        if (reply instanceof ShardSource.Changes changes) {
            sourceAnswered(turn);
            seen = changes.version();
            checkpoints.update(turn, changes);
        } else if (reply instanceof ShardSource.Refused refused) {
            refused(turn, refused.reason());
        }
    }

    private void refused(Turn turn, String reason) {
        seen = ShardSource.Version.NONE;
        sourceRefused(turn, reason);
    }

    private void read(Turn turn, ShardLane lane, BatchMemory.Loan loan) {
        ShardProgress shard = lane.shard;
        long end = lane.batchEnds.isEmpty() ? shard.limit(options().lanes()) : lane.batchEnds.element();
        boolean mayGrow =
                lane.batchEnds.isEmpty() && shard.open && end == shard.end && trigger.settings.windowMillis() > 0;
        ShardSource.Read read = new ShardSource.Read(
                reader(),
                checkpoints.streamId(),
                new ShardSource.Lane(shard.index, lane.number, shard.lanes.size()),
                lane.position,
                Math.max(end, lane.position),
                options().notBefore(),
                mayGrow ? turn.now() - trigger.settings.windowMillis() : Long.MAX_VALUE,
                ShardRecords.limits(trigger.settings),
                loan.room);
        ask(turn, read, (later, reply) -> arrived(later, lane, loan, end, reply));
    }

    private void arrived(
            Turn turn, ShardLane lane, BatchMemory.Loan loan, long readTo, ShardSource.@Nullable Reply reply) {
        if (trigger.deleted || !checkpoints.isCurrent(lane)) {
            loan.end();
            return;
        }
        if (reply instanceof ShardSource.Slice slice) {
            checkpoints.noteStart(turn, lane, slice.start(), slice.expired());
            if (!slice.records().isEmpty()) {
                send(turn, lane, loan, slice);
                return;
            }
            lane.moveTo(slice.next());
        } else if (reply instanceof ShardSource.Filling filling) {
            lane.wakeAt = filling.firstArrivedAt() + trigger.settings.windowMillis();
            // It looks again when the batch can be full, or has doubled and so may have reached the limit on bytes.
            lane.wakeAtEnd = readTo
                    + Math.max(1, Math.min(readTo - lane.position, trigger.settings.batchSize() - filling.records()));
        } else if (reply instanceof ShardSource.NeedsRoom needed) {
            lane.neededBytes = needed.jsonBytes();
        } else if (reply instanceof ShardSource.Refused refused) {
            refused(turn, refused.reason());
        } else {
            // The stream is out of reach, or the watch is about to tell that it has been replaced.
            lane.wakeAt = turn.now() + UNANSWERED_PAUSE_MILLIS;
        }
        loan.end();
        checkpoints.release(lane, reply instanceof ShardSource.Slice);
    }

    private void send(Turn turn, ShardLane lane, BatchMemory.Loan loan, ShardSource.Slice slice) {
        loan.filled(turn, slice.records().size(), slice.jsonBytes());
        long oldestAllowed = options().maxAgeSeconds() < 0
                ? Long.MIN_VALUE
                : turn.now() - options().maxAgeSeconds() * 1000L;
        int tooOld = (int) slice.records().stream()
                .takeWhile(record -> record.arrivedAt() < oldestAllowed)
                .count();
        String condition = null;
        int count = slice.records().size();
        if (options().maxRetries() >= 0 && lane.attempts > options().maxRetries()) {
            condition = SkippedRange.RETRIES_EXHAUSTED;
        } else if (tooOld > 0) {
            condition = SkippedRange.TOO_OLD;
            count = tooOld;
        } else if (slice.jsonBytes() > TriggerSettings.MAX_EVENT_BYTES) {
            condition = SkippedRange.TOO_LARGE;
        }
        List<Long> positions = slice.positions().subList(0, count);
        long next = count < slice.records().size() ? slice.positions().get(count) : slice.next();
        FailureNotice notice = condition == null
                ? null
                : new FailureNotice(turn.newUuid(), turn.now(), condition, lane.attempts, lane.lastStatus);
        TriggerSettings settings = trigger.settings;
        ShardRecords records = new ShardRecords(
                settings.source(),
                settings.sourceArn(),
                trigger.address.account(),
                slice.records().subList(0, count));
        dispatch(turn, loan, records, TriggerSettings.MAX_TIMEOUT_SECONDS, notice, (later, result) -> {
            loan.end();
            if (!trigger.deleted && checkpoints.isCurrent(lane)) {
                ended(later, lane, positions, next, result);
                checkpoints.release(lane, true);
            }
        });
    }

    private void ended(Turn turn, ShardLane lane, List<Long> positions, long next, BatchResult result) {
        List<Integer> failed = result.failed();
        int passed = failed.isEmpty() ? positions.size() : failed.get(0);
        long filtered =
                result.filtered().stream().filter(index -> index < passed).count();
        trigger.activity.filtered += filtered;
        BatchResult.Skip skip = result.skip();
        if (skip == null) {
            trigger.activity.delivered += passed - filtered;
        } else {
            trigger.skipped.add(turn, skip.range(), skip.handover());
        }
        if (failed.isEmpty()) {
            lane.moveTo(next);
            return;
        }
        lane.moveTo(positions.get(passed));
        lane.endBatchAt(next);
        boolean progressed = passed > filtered;
        if (progressed) {
            lane.attempts = 0;
            lane.failures = 0;
        }
        if (usesAnAttempt(result.kind(), lane)) {
            lane.lastStatus = result.status();
            // As on AWS, a split is not a retry. A reported failure has split the batch already.
            if (options().bisects() && (progressed || failed.size() > 1)) {
                lane.endBatchAt(progressed ? next : positions.get(failed.get(failed.size() / 2)));
                return;
            }
            if (++lane.attempts > options().maxRetries() && options().maxRetries() >= 0) {
                return;
            }
        }
        lane.wakeAt = turn.now() + RetryLimit.FOR_EVER.pauseMillis(++lane.failures, 0, turn.random());
    }

    /** A first lost connection may have been an idle one that the function was closing. */
    private static boolean usesAnAttempt(BatchResult.Kind kind, ShardLane lane) {
        return switch (kind) {
            case NOT_INVOKED, NOT_READ -> false;
            case DISCONNECTED -> lane.failures > 0;
            default -> true;
        };
    }

    @Override
    void reconsider() {
        seen = ShardSource.Version.NONE;
        checkpoints.wakeAll();
    }

    @Override
    void askForLag(Turn turn) {
        ask(turn, checkpoints.measure(reader(), options().notBefore()), (later, reply) -> {
            if (reply instanceof ShardSource.Lag lag) {
                lagMeasured(lag.records(), lag.oldestAgeMillis());
            } else {
                lagUnknown();
            }
        });
    }

    @Override
    long residentBytes() {
        return checkpoints.residentBytes();
    }

    @Override
    public void restore(StoreReader store) {
        checkpoints.restore(store);
    }

    @Override
    public void save(Writes writes) {
        checkpoints.save(writes);
    }
}
