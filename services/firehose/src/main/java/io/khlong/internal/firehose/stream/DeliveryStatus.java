package io.khlong.internal.firehose.stream;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A delivery stream's backlog and traffic.
 *
 * @param freshnessMillis the age of the oldest record that it holds, or zero
 * @param failing whether any buffer's last attempt failed
 * @param denial why its source stream refused the last read
 * @param errors null if no record has ever gone to the error output
 * @param outsideBuckets whether its buckets are those of another S3 server
 */
public record DeliveryStatus(
        Source source,
        Plan plan,
        long bufferedRecords,
        long bufferedBytes,
        long freshnessMillis,
        boolean failing,
        @Nullable String denial,
        DeliveryTraffic.Totals traffic,
        boolean sourceGone,
        DeliveryHistory.@Nullable Errors errors,
        boolean outsideBuckets) {
    /** Replies with nothing if the delivery stream does not exist. */
    public record Get() implements Command<DeliveryStreamMachine, Optional<DeliveryStatus>> {
        @Override
        public Optional<DeliveryStatus> run(DeliveryStreamMachine machine, Turn turn) {
            return Optional.ofNullable(machine.resourceIfAny())
                    .map(stream -> of(stream, turn.now(), machine.kind.outsideBuckets()));
        }
    }

    private static DeliveryStatus of(DeliveryStream stream, long now, boolean outsideBuckets) {
        long records = 0;
        long oldest = now;
        boolean failing = false;
        for (BufferStatus buffer : stream.buffers.statuses()) {
            // The backup holds copies.
            records += buffer.lane() == Lane.BACKUP ? 0 : buffer.records();
            oldest = Math.min(oldest, requireNonNullElse(buffer.oldestArrival(), now));
            failing |= buffer.failedAttempts() > 0;
        }
        Definition definition = stream.definition;
        return new DeliveryStatus(
                definition.source(),
                definition.plan(),
                records,
                stream.buffers.bytes(),
                now - oldest,
                failing,
                stream.reader == null ? null : stream.reader.denial,
                stream.buffers.traffic.totals(),
                stream.reader != null && stream.reader.sourceGone,
                stream.buffers.history.errors(),
                outsideBuckets);
    }
}
