package io.khlong.internal.firehose.stream;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of the records that an attempt has dealt with.
 *
 * @param errors how many it sent to the error output
 * @param cause why the first of those failed, or null if there are none
 */
record AttemptResult(
        Lane lane, long settled, long errors, @Nullable Failure cause, List<DeliveredObject> objects) {
    static AttemptResult of(
            Lane lane, long settled, @Nullable Failure givenUp, List<Routed> passedOn, List<DeliveredObject> objects) {
        if (lane == Lane.ERRORS) {
            return new AttemptResult(lane, settled, 0, null, objects);
        }
        // Redshift passes nothing on when it gives up: its error output is a manifest.
        if (givenUp != null) {
            return new AttemptResult(lane, settled, settled, settled > 0 ? givenUp : null, objects);
        }
        List<Routed> lines = passedOn.stream()
                .filter(routed -> routed.route().lane() == Lane.ERRORS)
                .toList();
        long errors = lines.size();
        Failure cause =
                lines.isEmpty() ? null : ErrorLine.failureIn(lines.get(0).record());
        // A conversion to Parquet or ORC writes its own error object.
        for (DeliveredObject object : objects) {
            if (object.cause() != null) {
                errors += object.records();
                cause = object.cause();
            }
        }
        return new AttemptResult(lane, settled, errors, cause, objects);
    }

    long delivered() {
        return lane == Lane.DESTINATION ? Math.max(0, settled - errors) : 0;
    }
}
