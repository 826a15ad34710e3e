package io.khlong.internal.triggers.trigger;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kit.LogLimiter;
import io.khlong.internal.kit.LogText;
import io.khlong.internal.triggers.event.BatchResult;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** What a trigger has done since it was loaded, and how its last batch went. */
final class TriggerActivity {
    private static final System.Logger LOG = System.getLogger(TriggerActivity.class.getName());
    private static final LogLimiter NEWS = new LogLimiter();

    private final Address trigger;

    long delivered;
    long filtered;
    long lagRecords;
    long lagMillis;

    private long invocations;
    private long failedInvocations;
    private long failedRecords;

    /** Empty after a success, and null before the first call. */
    private @Nullable String callProblem;

    private @Nullable String sourceProblem;

    TriggerActivity(Address trigger) {
        this.trigger = trigger;
    }

    static void warn(Turn turn, Address trigger, String what, String detail) {
        long now = turn.now();
        String arn = Triggers.arn(trigger).toString();
        turn.afterCommit(() -> {
            if (NEWS.isNews(arn + what, now)) {
                LOG.log(Level.WARNING, arn + " " + LogText.escape(what + " " + detail));
            }
        });
    }

    void note(Turn turn, BatchResult result) {
        if (result.kind() == BatchResult.Kind.NOT_NEEDED || result.kind() == BatchResult.Kind.SKIPPED) {
            return;
        }
        invocations++;
        failedRecords += result.failed().size();
        if (result.kind() != BatchResult.Kind.ANSWERED) {
            failedInvocations++;
            warn(turn, trigger, "could not deliver a batch.", result.problem());
        }
        callProblem = (result.problem() + " " + result.answer()).strip();
    }

    /** The reason is null when the source has answered. */
    void noteSource(Turn turn, @Nullable String refusal) {
        if (refusal != null && sourceProblem == null) {
            warn(turn, trigger, "cannot read its source.", refusal);
        }
        sourceProblem = refusal;
    }

    /** In the words of AWS's {@code LastProcessingResult}. */
    String lastResult() {
        String problem = sourceProblem == null ? callProblem : sourceProblem;
        if (problem == null) {
            return TriggerStatus.NOTHING_YET;
        }
        return problem.isEmpty() ? "OK" : TriggerStatus.PROBLEM + problem;
    }

    TriggerStatus.Totals totals() {
        return new TriggerStatus.Totals(invocations, failedInvocations, delivered, failedRecords, filtered);
    }
}
