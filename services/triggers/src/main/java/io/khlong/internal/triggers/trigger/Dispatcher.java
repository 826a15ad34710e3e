package io.khlong.internal.triggers.trigger;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.Reservation;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.triggers.event.BatchResult;
import io.khlong.internal.triggers.event.EventRecords;
import io.khlong.internal.triggers.event.FailureNotice;
import io.khlong.internal.triggers.settings.TriggerSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes batches from a trigger's source and has them sent. It leaves a watch at the source, which holds no memory and
 * is answered by the commit that brings something new. Only then does it borrow memory and read.
 */
abstract class Dispatcher implements StatePart {
    private static final long FIRST_SOURCE_PAUSE_MILLIS = 250;
    private static final long LONGEST_SOURCE_PAUSE_MILLIS = 8_000;

    final Trigger trigger;
    final BatchMemory memory;

    /** What abandons each open call. */
    private final Map<Long, Runnable> calls = new HashMap<>();

    private @Nullable Runnable cancelWatch;
    private long dueAt;
    private long pausedUntil;
    private long sourcePauseMillis = FIRST_SOURCE_PAUSE_MILLIS;
    private boolean measuring;

    Dispatcher(Trigger trigger) {
        this.trigger = trigger;
        this.memory = new BatchMemory(trigger.driver);
    }

    /** Starts the batches that are due, and returns when it next has something to do. */
    abstract long startBatches(Turn turn);

    /** Forgets what it knew of the source, and any pauses, since the settings have changed. */
    abstract void reconsider();

    /** Asks the source, and ends in {@link #lagMeasured}. */
    abstract void askForLag(Turn turn);

    long nextRenewalAt() {
        return Machine.NEVER;
    }

    /** Keeps the records of open batches from going to anyone else. A trigger that is paused or disabled does that too. */
    void renew(Turn turn) {}

    long residentBytes() {
        return 0;
    }

    final void advance(Turn turn) {
        boolean running = !trigger.deleted && trigger.settings.enabled();
        if (running && turn.now() >= pausedUntil) {
            dueAt = startBatches(turn);
        } else {
            dueAt = running ? pausedUntil : Machine.NEVER;
            memory.stopAsking();
            stopWatching();
        }
    }

    final void restart(Turn turn) {
        pausedUntil = 0;
        stopWatching();
        reconsider();
        advance(turn);
    }

    final void pauseUntil(long time) {
        pausedUntil = Math.max(pausedUntil, time);
    }

    /** At most this many batches may be open, whatever the source allows. */
    final int mostBatches() {
        return !trigger.settings.asksForConcurrency() && trigger.driver.takesOneCall(trigger.settings.target())
                ? 1
                : Integer.MAX_VALUE;
    }

    /** Does nothing if there is a watch already. */
    final <R> void watch(Turn turn, Supplier<Command<?, Optional<R>>> command, BiConsumer<Turn, R> onReply) {
        if (cancelWatch == null) {
            long id = this.<R>expect(turn, (later, reply) -> {
                cancelWatch = null;
                onReply.accept(later, requireNonNull(reply));
            });
            Runnable cancel =
                    turn.watch(trigger.settings.source(), command.get(), reply -> Answers.Answer.of(id, reply));
            cancelWatch = () -> {
                trigger.answers.forget(id);
                cancel.run();
            };
        }
    }

    private <R> long expect(Turn turn, BiConsumer<Turn, @Nullable R> onReply) {
        return trigger.answers.<R>expect(turn, (later, reply) -> {
            onReply.accept(later, reply);
            advance(later);
        });
    }

    final void stopWatching() {
        if (cancelWatch != null) {
            cancelWatch.run();
            cancelWatch = null;
        }
    }

    /** Sends the source a command once. The reply is null if it was not answered. */
    final <R> void ask(Turn turn, Command<?, R> command, BiConsumer<Turn, @Nullable R> onReply) {
        long id = this.<R>expect(turn, onReply);
        turn.askOnce(
                trigger.settings.source(),
                command,
                reply -> Answers.Answer.of(id, reply),
                new Answers.Answer<R>(id, Optional.empty()));
    }

    /** The same for a command that is safe to repeat, and is repeated until it is answered. */
    final void tell(Turn turn, Command<?, Done> command, Consumer<Turn> onDone) {
        long id = expect(turn, (later, done) -> onDone.accept(later));
        turn.ask(trigger.settings.source(), command, done -> Answers.Answer.of(id, done));
    }

    /** There is nothing to wait on at a source that is missing or refuses, so it is asked again after a pause. */
    final void sourceRefused(Turn turn, String reason) {
        trigger.activity.noteSource(turn, reason);
        pauseUntil(turn.now() + sourcePauseMillis);
        sourcePauseMillis = Math.min(2 * sourcePauseMillis, LONGEST_SOURCE_PAUSE_MILLIS);
    }

    final void sourceAnswered(Turn turn) {
        trigger.activity.noteSource(turn, null);
        sourcePauseMillis = FIRST_SOURCE_PAUSE_MILLIS;
    }

    final void measureLag(Turn turn) {
        if (!measuring) {
            measuring = true;
            askForLag(turn);
        }
    }

    final void lagMeasured(long records, long millis) {
        measuring = false;
        trigger.activity.lagRecords = records;
        trigger.activity.lagMillis = millis;
        trigger.lagReaders.wakeAll();
    }

    final void lagUnknown() {
        lagMeasured(trigger.activity.lagRecords, trigger.activity.lagMillis);
    }

    /** {@code onResult} must not hold on to the records. */
    final void dispatch(
            Turn turn,
            BatchMemory.Loan loan,
            EventRecords records,
            int usualTimeoutSeconds,
            @Nullable FailureNotice notice,
            BiConsumer<Turn, BatchResult> onResult) {
        long id = this.<TriggerCommands.Finish>expect(turn, (later, report) -> {
            BatchResult result = requireNonNull(report).result();
            calls.remove(report.batchId());
            memory.note(result.kind());
            trigger.activity.note(later, result);
            onResult.accept(later, result);
        });
        calls.put(id, () -> {});
        Reservation.Lender lender = turn.lender();
        TriggerSettings settings = trigger.settings;
        int timeoutSeconds = settings.timeoutSeconds() > 0 ? settings.timeoutSeconds() : usualTimeoutSeconds;
        TriggerDriver.Batch batch = new TriggerDriver.Batch(
                trigger.address, id, settings, records, timeoutSeconds, notice, () -> lender.wake(loan::sent));
        turn.afterCommit(() -> calls.computeIfPresent(id, (same, none) -> trigger.driver.dispatch(batch)));
    }

    /** Ends the open calls of a deleted trigger. */
    final void abandon() {
        calls.values().forEach(Runnable::run);
        calls.clear();
        memory.releaseAll();
    }

    @Override
    public final long nextTimerAt() {
        return Math.min(Math.min(dueAt, memory.retryAt()), nextRenewalAt());
    }

    @Override
    public final void onTimer(Turn turn) {
        renew(turn);
        advance(turn);
    }
}
