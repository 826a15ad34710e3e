package io.khlong.internal.firehose.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.firehose.stream.Attempt;
import io.khlong.internal.firehose.stream.Failure;
import io.khlong.internal.firehose.stream.Route;
import io.khlong.internal.firehose.stream.Routed;
import io.khlong.internal.firehose.stream.StreamRecord;
import io.khlong.internal.kit.JsonDocuments;
import java.util.Base64;
import tools.jackson.databind.node.ObjectNode;

/** Makes the error output's lines: one JSON object for each record that failed. */
public final class ErrorOutput {
    private ErrorOutput() {}

    /** The fields that every kind of error has. */
    public static ObjectNode describe(Job job, StreamRecord record, Failure failure) {
        Attempt attempt = job.attempt();
        return JsonDocuments.newObject()
                .put("attemptsMade", attempt.failedAttempts() + (attempt.givenUp() == null ? 1 : 0))
                .put("arrivalTimestamp", record.arrivedAt())
                .put("errorCode", failure.code())
                .put("errorMessage", failure.message())
                .put("attemptEndingTimestamp", job.now())
                .put("rawData", Base64.getEncoder().encodeToString(record.data()));
    }

    public static byte[] line(ObjectNode error) {
        return (JsonDocuments.write(error) + "\n").getBytes(UTF_8);
    }

    public static Routed route(String errorType, StreamRecord record, ObjectNode error) {
        return new Routed(Route.errors(errorType), new StreamRecord(record.arrivedAt(), line(error), null));
    }

    public static int subsequenceNumber(StreamRecord record) {
        return record.origin() == null ? 0 : record.origin().subsequenceNumber();
    }
}
