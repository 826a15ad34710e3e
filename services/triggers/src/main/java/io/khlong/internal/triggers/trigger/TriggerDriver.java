package io.khlong.internal.triggers.trigger;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.triggers.event.EventRecords;
import io.khlong.internal.triggers.event.FailureNotice;
import io.khlong.internal.triggers.settings.TriggerSettings;
import org.jspecify.annotations.Nullable;

/** Does a trigger's outside work, on other threads. */
public interface TriggerDriver {
    /**
     * A batch to send, or with a notice one to give up.
     *
     * @param onSent for any thread to run once the records are no longer in memory
     */
    record Batch(
            Address trigger,
            long id,
            TriggerSettings settings,
            EventRecords records,
            int timeoutSeconds,
            @Nullable FailureNotice notice,
            Runnable onSent) {}

    /** It must not block, and ends with a {@link TriggerCommands.Finish}. Returns what abandons the call. */
    Runnable dispatch(Batch batch);

    /** Whether the target is a runtime emulator, which fails if it is given an event while it is running one. */
    boolean takesOneCall(String target);

    /** A name that is the same for all targets that one server answers for. */
    default String serverOf(TriggerSettings settings) {
        return settings.callsFunction() && !takesOneCall(settings.target())
                ? "the Lambda endpoint"
                : settings.shownTarget();
    }
}
