package io.khlong.internal.kinesis.api;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.kinesis.model.AcknowledgeDeadLetterQueueRecordsErrorEntry;
import io.khlong.internal.kinesis.model.AcknowledgeDeadLetterQueueRecordsInput;
import io.khlong.internal.kinesis.model.AcknowledgeDeadLetterQueueRecordsOutput;
import io.khlong.internal.kinesis.model.AcknowledgeDeadLetterQueueRecordsResultEntry;
import io.khlong.internal.kinesis.model.AcknowledgeQueueRecordsErrorEntry;
import io.khlong.internal.kinesis.model.AcknowledgeQueueRecordsInput;
import io.khlong.internal.kinesis.model.AcknowledgeQueueRecordsOutput;
import io.khlong.internal.kinesis.model.AcknowledgeQueueRecordsResultEntry;
import io.khlong.internal.kinesis.model.KinesisErrors;
import io.khlong.internal.kinesis.model.KinesisOperations;
import io.khlong.internal.kinesis.model.RestoreDeadLetterQueueRecordsErrorEntry;
import io.khlong.internal.kinesis.model.RestoreDeadLetterQueueRecordsInput;
import io.khlong.internal.kinesis.model.RestoreDeadLetterQueueRecordsOutput;
import io.khlong.internal.kinesis.model.RestoreDeadLetterQueueRecordsResultEntry;
import io.khlong.internal.kinesis.model.UpdateDeadLetterQueueRecordsVisibilityErrorEntry;
import io.khlong.internal.kinesis.model.UpdateDeadLetterQueueRecordsVisibilityInput;
import io.khlong.internal.kinesis.model.UpdateDeadLetterQueueRecordsVisibilityOutput;
import io.khlong.internal.kinesis.model.UpdateDeadLetterQueueRecordsVisibilityResultEntry;
import io.khlong.internal.kinesis.model.UpdateQueueRecordsVisibilityErrorEntry;
import io.khlong.internal.kinesis.model.UpdateQueueRecordsVisibilityInput;
import io.khlong.internal.kinesis.model.UpdateQueueRecordsVisibilityOutput;
import io.khlong.internal.kinesis.model.UpdateQueueRecordsVisibilityResultEntry;
import io.khlong.internal.kinesis.queue.QueueReceipt;
import io.khlong.internal.kinesis.stream.QueueRecordCommands;
import io.khlong.internal.kinesis.stream.StreamQueueArn;
import io.khlong.internal.plugin.fault.EntryFaults;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Operation;
import io.khlong.internal.wire.aws.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One of the five operations on receipt handles, whose inputs and outputs differ only in their shapes' names. */
record QueueBatchCall<I, O>(
        Operation<I, O> operation,
        boolean deadLetters,
        QueueRecordCommands.Action action,
        Function<I, String> queueArn,
        Function<I, List<Entry>> entries,
        Function<Results, O> output) {
    static final List<QueueBatchCall<?, ?>> ALL = List.of(
            new QueueBatchCall<>(
                    KinesisOperations.ACKNOWLEDGE_QUEUE_RECORDS,
                    false,
                    QueueRecordCommands.Action.ACKNOWLEDGE,
                    AcknowledgeQueueRecordsInput::queueArn,
                    input -> input.entries().stream()
                            .map(entry -> new Entry(entry.receiptHandle(), 0))
                            .toList(),
                    results -> new AcknowledgeQueueRecordsOutput(
                            results.successful(AcknowledgeQueueRecordsResultEntry::new),
                            results.failed(AcknowledgeQueueRecordsErrorEntry::new))),
            new QueueBatchCall<>(
                    KinesisOperations.UPDATE_QUEUE_RECORDS_VISIBILITY,
                    false,
                    QueueRecordCommands.Action.CHANGE_VISIBILITY,
                    UpdateQueueRecordsVisibilityInput::queueArn,
                    input -> input.entries().stream()
                            .map(entry -> new Entry(entry.receiptHandle(), entry.visibilityTimeoutSeconds()))
                            .toList(),
                    results -> new UpdateQueueRecordsVisibilityOutput(
                            results.successful(UpdateQueueRecordsVisibilityResultEntry::new),
                            results.failed(UpdateQueueRecordsVisibilityErrorEntry::new))),
            new QueueBatchCall<>(
                    KinesisOperations.ACKNOWLEDGE_DEAD_LETTER_QUEUE_RECORDS,
                    true,
                    QueueRecordCommands.Action.ACKNOWLEDGE,
                    AcknowledgeDeadLetterQueueRecordsInput::queueArn,
                    input -> input.entries().stream()
                            .map(entry -> new Entry(entry.receiptHandle(), 0))
                            .toList(),
                    results -> new AcknowledgeDeadLetterQueueRecordsOutput(
                            results.successful(AcknowledgeDeadLetterQueueRecordsResultEntry::new),
                            results.failed(AcknowledgeDeadLetterQueueRecordsErrorEntry::new))),
            new QueueBatchCall<>(
                    KinesisOperations.UPDATE_DEAD_LETTER_QUEUE_RECORDS_VISIBILITY,
                    true,
                    QueueRecordCommands.Action.CHANGE_VISIBILITY,
                    UpdateDeadLetterQueueRecordsVisibilityInput::queueArn,
                    input -> input.entries().stream()
                            .map(entry -> new Entry(entry.receiptHandle(), entry.visibilityTimeoutSeconds()))
                            .toList(),
                    results -> new UpdateDeadLetterQueueRecordsVisibilityOutput(
                            results.successful(UpdateDeadLetterQueueRecordsVisibilityResultEntry::new),
                            results.failed(UpdateDeadLetterQueueRecordsVisibilityErrorEntry::new))),
            new QueueBatchCall<>(
                    KinesisOperations.RESTORE_DEAD_LETTER_QUEUE_RECORDS,
                    true,
                    QueueRecordCommands.Action.RESTORE,
                    RestoreDeadLetterQueueRecordsInput::queueArn,
                    input -> input.entries().stream()
                            .map(entry -> new Entry(entry.receiptHandle(), 0))
                            .toList(),
                    results -> new RestoreDeadLetterQueueRecordsOutput(
                            results.successful(RestoreDeadLetterQueueRecordsResultEntry::new),
                            results.failed(RestoreDeadLetterQueueRecordsErrorEntry::new))));

    record Entry(String handle, int seconds) {}

    interface ErrorShape<T> {
        T of(String handle, String code, String message);
    }

    /** The entries, and the error of each that has failed, by its position. */
    record Results(List<Entry> entries, Map<Integer, EntryError> errors) {
        <T> List<T> successful(Function<String, T> shape) {
            return IntStream.range(0, entries.size())
                    .filter(index -> !errors.containsKey(index))
                    .mapToObj(index -> shape.apply(entries.get(index).handle))
                    .toList();
        }

        <T> List<T> failed(ErrorShape<T> shape) {
            List<T> failed = new ArrayList<>();
            errors.forEach(
                    (index, error) -> failed.add(shape.of(entries.get(index).handle, error.code, error.message)));
            return failed;
        }
    }

    record EntryError(String code, String message) {
        static EntryError invalid(String message) {
            return new EntryError(KinesisErrors.INVALID_ARGUMENT.shape(), message);
        }
    }

    void register(Routes routes, QueueLocator queues) {
        routes.add(operation, (input, request) -> run(queues, input, request, null));
    }

    /** Stands in for the handler. Null if the call is of another operation. */
    <A, B> @Nullable CompletableFuture<B> runWithFaults(QueueLocator queues, AwsCall<A, B> call, EntryFaults faults) {
        return call.when(operation, typed -> run(queues, typed.input(), typed.request(), faults));
    }

    private CompletableFuture<O> run(QueueLocator queues, I input, AwsRequest request, @Nullable EntryFaults faults) {
        StreamQueueArn queue = Targets.queue(queueArn.apply(input));
        Results results = new Results(entries.apply(input), new TreeMap<>());
        if (faults != null) {
            faults.split(results.entries, KinesisErrors.INTERNAL_FAILURE.shape())
                    .codes()
                    .forEach((index, code) -> results.errors.put(index, new EntryError(code, ServiceFaults.FAILED)));
        }
        List<Integer> positions = new ArrayList<>();
        List<QueueRecordCommands.Entry> sound = new ArrayList<>();
        for (int index = 0; index < results.entries.size(); index++) {
            Entry entry = results.entries.get(index);
            try {
                if (!results.errors.containsKey(index)) {
                    sound.add(new QueueRecordCommands.Entry(
                            QueueReceipt.parse(entry.handle, queue.id(), deadLetters), entry.seconds));
                    positions.add(index);
                }
            } catch (Rejection invalid) {
                results.errors.put(index, EntryError.invalid(invalid.getMessage()));
            }
        }
        return queues.submit(queue, request, new QueueRecordCommands.Batch(queue.id(), deadLetters, action, sound))
                .thenApply(failures -> {
                    failures.forEach(
                            (index, message) -> results.errors.put(positions.get(index), EntryError.invalid(message)));
                    return output.apply(results);
                });
    }
}
