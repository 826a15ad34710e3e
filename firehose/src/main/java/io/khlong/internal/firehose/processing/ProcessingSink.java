package io.khlong.internal.firehose.processing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.firehose.job.ErrorOutput;
import io.khlong.internal.firehose.job.Job;
import io.khlong.internal.firehose.job.Sink;
import io.khlong.internal.firehose.settings.Processing;
import io.khlong.internal.firehose.stream.Failure;
import io.khlong.internal.firehose.stream.FirehoseError;
import io.khlong.internal.firehose.stream.Outcome;
import io.khlong.internal.firehose.stream.RetryPolicy;
import io.khlong.internal.firehose.stream.Routed;
import io.khlong.internal.firehose.stream.StreamRecord;
import io.khlong.internal.outbound.CallFailedException;
import io.khlong.internal.outbound.Outbound;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs a stream's processors. What they make enters the destination's buffers in the commit that frees their input, so
 * a function's result is kept once, however often the function ran.
 */
public record ProcessingSink(Outbound outbound) implements Sink {
    private static final int MAX_RECORDS = 10_000;
    private static final int MAX_NEW_PARTITIONS = 500;
    private static final Duration LAMBDA_TIMEOUT = Duration.ofMinutes(5);

    /** Throws a rejection unless this server can run the processors. */
    public static void check(Processing processing, Outbound outbound) {
        Processing.Transformation transformation = processing.transformation();
        if (transformation != null && !outbound.lambda().canReach(transformation.functionArn())) {
            throw FirehoseError.invalid("Khlong does not know where the LambdaArn " + transformation.functionArn()
                    + " is; start it with --lambda-endpoint or --lambda-function.");
        }
        if (processing.query() != null) {
            new JqQuery(processing.query()).checkFunctions();
        }
    }

    @Override
    public CompletableFuture<Outcome> deliver(Job job) {
        Run run = new Run(job);
        run.unpack(job.slice(MAX_RECORDS, Job.MAX_SLICE_BYTES));
        Processing.Transformation transformation =
                job.destination().processing().transformation();
        if (transformation == null || run.toTransform.isEmpty()) {
            return completedFuture(run.outcome());
        }
        Invocation invocation = new Invocation(job);
        return outbound.lambda()
                .call(transformation.functionArn(), invocation.event(run.toTransform), LAMBDA_TIMEOUT)
                .handleAsync(
                        (reply, unanswered) -> {
                            Failure failure = unanswered == null
                                    ? invocation.read(reply)
                                    : new Failure(
                                            "Lambda.InvokeFailed",
                                            CallFailedException.from(unanswered).getMessage());
                            if (failure != null) {
                                return new Outcome.Failed(failure, RetryPolicy.ofRetries(transformation.retries()));
                            }
                            run.takeResults(invocation);
                            return run.outcome();
                        },
                        job.workers());
    }

    /** The work on as much of a slice as one event, or one commit, can hold. */
    private static final class Run {
        final List<StreamRecord> toTransform = new ArrayList<>();
        private final List<Routed> routed = new ArrayList<>();
        private final Job job;
        private final Partitioner partitioner;
        private long end;
        private long bytes;

        Run(Job job) {
            this.job = job;
            this.partitioner = new Partitioner(job.destination());
        }

        void unpack(Job.Slice slice) {
            Processing processing = job.destination().processing();
            Unpacking unpacking = new Unpacking(processing);
            end = slice.end();
            for (Job.Entry entry : slice.entries()) {
                try {
                    List<StreamRecord> parts = unpacking.unpack(entry.record().data()).stream()
                            .map(entry.record()::withData)
                            .toList();
                    long size = parts.stream().mapToLong(Invocation::sizeOf).sum();
                    if (bytes > 0
                            && (bytes + size > Invocation.MAX_EVENT_BYTES
                                    || partitioner.partitionCount() >= MAX_NEW_PARTITIONS)) {
                        end = entry.sequence();
                        return;
                    }
                    if (processing.transformation() == null) {
                        parts.forEach(part -> route(part, MissingNode.getInstance()));
                    } else if (size > Invocation.MAX_EVENT_BYTES) {
                        throw new BadRecordException(
                                Processing.ERROR_TYPE,
                                "Lambda.RecordTooLarge",
                                "The record does not fit in Lambda's 6 MB.");
                    } else {
                        toTransform.addAll(parts);
                    }
                    bytes += size;
                } catch (BadRecordException e) {
                    refuse(entry.record(), e);
                }
            }
        }

        void takeResults(Invocation invocation) {
            for (int i = 0; i < toTransform.size(); i++) {
                StreamRecord record = toTransform.get(i);
                try {
                    Invocation.Transformed result = invocation.resultOf(i);
                    if (result != null) {
                        route(record.withData(result.data()), result.partitionKeys());
                    }
                } catch (BadRecordException e) {
                    refuse(record, e);
                }
            }
        }

        private void route(StreamRecord record, JsonNode lambdaKeys) {
            try {
                routed.add(new Routed(partitioner.routeOf(record.data(), lambdaKeys), record));
            } catch (BadRecordException e) {
                refuse(record, e);
            }
        }

        private void refuse(StreamRecord record, BadRecordException reason) {
            routed.add(error(job, reason.errorType, record, reason.failure()));
        }

        Outcome outcome() {
            return new Outcome.Settled(end, routed);
        }
    }

    @Override
    public Routed failed(Job job, Job.Entry entry, Failure failure) {
        return error(job, Processing.ERROR_TYPE, entry.record(), failure);
    }

    private static Routed error(Job job, String errorType, StreamRecord record, Failure failure) {
        ObjectNode error = ErrorOutput.describe(job, record, failure);
        Processing.Transformation transformation =
                job.destination().processing().transformation();
        if (transformation != null && errorType.equals(Processing.ERROR_TYPE)) {
            error.put("lambdaArn", transformation.functionArn());
        }
        return ErrorOutput.route(errorType, record, error);
    }
}
