package io.khlong.internal.kinesis.api;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kinesis.model.GetRecordsInput;
import io.khlong.internal.kinesis.model.GetRecordsOutput;
import io.khlong.internal.kinesis.model.GetShardIteratorInput;
import io.khlong.internal.kinesis.model.GetShardIteratorOutput;
import io.khlong.internal.kinesis.model.KinesisErrors;
import io.khlong.internal.kinesis.model.KinesisOperations;
import io.khlong.internal.kinesis.model.PutRecordInput;
import io.khlong.internal.kinesis.model.PutRecordOutput;
import io.khlong.internal.kinesis.model.PutRecordsInput;
import io.khlong.internal.kinesis.model.PutRecordsOutput;
import io.khlong.internal.kinesis.model.PutRecordsRequestEntry;
import io.khlong.internal.kinesis.model.PutRecordsResultEntry;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.shard.RecordPage;
import io.khlong.internal.kinesis.stream.Polling;
import io.khlong.internal.kinesis.stream.Put;
import io.khlong.internal.kinesis.stream.StartAt;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.kit.auth.Authorizer;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Routes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Putting records, and polling for them. */
record RecordOperations(StreamClient streams) {
    private static final int MAX_REQUEST_BYTES = 10 << 20;

    void register(Routes routes) {
        routes.add(KinesisOperations.PUT_RECORD, this::putOne);
        routes.add(KinesisOperations.PUT_RECORDS, this::putMany);
        routes.add(KinesisOperations.GET_SHARD_ITERATOR, streams.seal().serving(this::getIterator));
        routes.add(KinesisOperations.GET_RECORDS, streams.seal().serving(this::getRecords));
    }

    static StartAt startAt(String type, @Nullable String sequenceNumber, @Nullable Instant time) {
        return new StartAt(StartAt.Type.valueOf(type), sequenceNumber, time == null ? null : time.toEpochMilli());
    }

    private CompletableFuture<PutRecordOutput> putOne(PutRecordInput input, AwsRequest request) {
        Address stream = Targets.stream(request, input.streamName(), input.streamArn(), input.streamId());
        Put.Entry entry = Put.Entry.of(input.partitionKey(), input.explicitHashKey(), input.data());
        Put put =
                new Put(List.of(entry), false, input.sequenceNumberForOrdering(), Boolean.TRUE.equals(input.dryRun()));
        return streams.submit(stream, Authorizer.guard(request, put)).thenApply(result -> {
            Put.Placement placed = result.placements().get(0);
            if (placed.sequenceNumber() == null) {
                throw KinesisError.THROUGHPUT_EXCEEDED.because(Streams.rateExceeded(stream, placed.shardId()));
            }
            return new PutRecordOutput(
                    placed.shardId(), placed.sequenceNumber(), result.encrypted() ? Views.KMS : null);
        });
    }

    private CompletableFuture<PutRecordsOutput> putMany(PutRecordsInput input, AwsRequest request) {
        Address stream = Targets.stream(request, input.streamName(), input.streamArn(), input.streamId());
        List<Put.Entry> entries = new ArrayList<>(input.records().size());
        long bytes = 0;
        for (PutRecordsRequestEntry record : input.records()) {
            Put.Entry entry = Put.Entry.of(record.partitionKey(), record.explicitHashKey(), record.data());
            entries.add(entry);
            bytes += entry.size();
        }
        if (bytes > MAX_REQUEST_BYTES) {
            throw KinesisError.INVALID_ARGUMENT.because("Records size exceeds 10 MB limit");
        }
        return streams.submit(
                        stream,
                        Authorizer.guard(request, new Put(entries, true, null, Boolean.TRUE.equals(input.dryRun()))))
                .thenApply(result -> outputOf(stream, result));
    }

    private static PutRecordsOutput outputOf(Address stream, Put.Result result) {
        List<PutRecordsResultEntry> entries =
                new ArrayList<>(result.placements().size());
        int failed = 0;
        for (Put.Placement placed : result.placements()) {
            if (placed.sequenceNumber() == null) {
                failed++;
                entries.add(new PutRecordsResultEntry(
                        null,
                        null,
                        KinesisErrors.PROVISIONED_THROUGHPUT_EXCEEDED.shape(),
                        Streams.rateExceeded(stream, placed.shardId())));
            } else {
                entries.add(new PutRecordsResultEntry(placed.sequenceNumber(), placed.shardId(), null, null));
            }
        }
        return new PutRecordsOutput(failed, entries, result.encrypted() ? Views.KMS : null);
    }

    private CompletableFuture<GetShardIteratorOutput> getIterator(GetShardIteratorInput input, AwsRequest request) {
        Address stream = Targets.stream(request, input.streamName(), input.streamArn(), input.streamId());
        StartAt start = startAt(input.shardIteratorType(), input.startingSequenceNumber(), input.timestamp());
        return streams.submit(
                        stream,
                        Authorizer.guard(
                                request, new Polling.Open(input.shardId(), start, Boolean.TRUE.equals(input.dryRun()))))
                .thenApply(cursor ->
                        new GetShardIteratorOutput(new Tokens.ShardIterator(stream, cursor).encode(streams.seal())));
    }

    private CompletableFuture<GetRecordsOutput> getRecords(GetRecordsInput input, AwsRequest request) {
        Tokens.ShardIterator iterator = Tokens.ShardIterator.decode(streams.seal(), input.shardIterator());
        Targets.checkSame(iterator.stream(), "ShardIterator", input.streamArn(), input.streamId());
        Polling.Poll poll = new Polling.Poll(
                iterator.cursor(),
                requireNonNullElse(input.limit(), Polling.MAX_RECORDS),
                request.reserveReply(Polling.MAX_BYTES),
                Boolean.TRUE.equals(input.dryRun()),
                request.client());
        return streams.submit(iterator.stream(), Authorizer.guard(request, poll))
                .thenApply(polled -> {
                    RecordPage page = polled.page();
                    String next = page.endsShard()
                            ? null
                            : new Tokens.ShardIterator(iterator.stream(), polled.next()).encode(streams.seal());
                    return new GetRecordsOutput(Views.records(page), next, page.millisBehind(), Views.children(page));
                });
    }
}
