package io.khlong.internal.triggers.trigger;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.triggers.settings.TriggerSettings;
import java.util.Optional;

/**
 * How a trigger is doing.
 *
 * @param name its name in the config file, or empty
 * @param target a function's ARN, or a URL's scheme and host
 * @param onFailure an ARN, or empty
 * @param lagRecords the messages in its queue, or the records past its checkpoints
 * @param lagMillis the age of the oldest of those
 */
public record TriggerStatus(
        String name,
        String sourceArn,
        String target,
        String onFailure,
        boolean enabled,
        String lastResult,
        long lagRecords,
        long lagMillis,
        long openBatches,
        long skippedRecords,
        Totals totals) {
    public static final String NOTHING_YET = "No records processed";
    public static final String PROBLEM = "PROBLEM: ";

    /** If the source takes longer to tell the lag, the last one known is given. */
    private static final long LAG_WAIT_MILLIS = 500;

    /** Since the trigger was loaded. */
    public record Totals(long invocations, long failedInvocations, long delivered, long failedRecords, long filtered) {}

    /** Replies with nothing if the trigger does not exist. */
    public record Get(boolean measured) implements Command<TriggerMachine, Optional<TriggerStatus>> {
        @Override
        public Optional<TriggerStatus> run(TriggerMachine machine, Turn turn) {
            Trigger trigger = machine.resourceIfAny();
            if (trigger == null) {
                return Optional.empty();
            }
            if (!measured) {
                trigger.dispatcher.measureLag(turn);
                throw turn.park(trigger.lagReaders, LAG_WAIT_MILLIS, new Get(true));
            }
            TriggerSettings settings = trigger.settings;
            TriggerActivity activity = trigger.activity;
            return Optional.of(new TriggerStatus(
                    settings.name(),
                    settings.sourceArn(),
                    settings.shownTarget(),
                    settings.onFailure(),
                    settings.enabled(),
                    activity.lastResult(),
                    activity.lagRecords,
                    activity.lagMillis,
                    trigger.dispatcher.memory.openBatches(),
                    trigger.skipped.records(),
                    activity.totals()));
        }
    }
}
