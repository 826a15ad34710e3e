package io.khlong.internal.triggers.driver;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.TopicHandover;
import io.khlong.internal.outbound.BodyBuffer;
import io.khlong.internal.outbound.HttpReply;
import io.khlong.internal.sqs.message.Handover;
import io.khlong.internal.sqs.message.MessageContent;
import io.khlong.internal.triggers.event.BatchResult;
import io.khlong.internal.triggers.event.EventRecords;
import io.khlong.internal.triggers.event.FailureNotice;
import io.khlong.internal.triggers.event.ItemIds;
import io.khlong.internal.triggers.event.ShardRecords;
import io.khlong.internal.triggers.event.SkippedRange;
import io.khlong.internal.triggers.settings.TriggerSettings;
import io.khlong.internal.triggers.trigger.TriggerCommands;
import io.khlong.internal.triggers.trigger.TriggerDriver;
import io.khlong.internal.wire.aws.Failures;
import java.io.ByteArrayOutputStream;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Filters a batch, sends it or gives it up, and reports to its trigger. */
public final class BatchRunner {
    private static final System.Logger LOG = System.getLogger(BatchRunner.class.getName());

    private final Engine engine;
    private final TriggerTransport transport;
    private final Executor workers;
    private final BiConsumer<Address, Command<?, Done>> reporter;
    private final String baseUrl;

    public BatchRunner(
            Engine engine,
            TriggerTransport transport,
            Executor workers,
            BiConsumer<Address, Command<?, Done>> reporter,
            String baseUrl) {
        this.engine = engine;
        this.transport = transport;
        this.workers = workers;
        this.reporter = reporter;
        this.baseUrl = baseUrl;
    }

    /** Nothing that waits for the reply holds on to the batch, since its memory is given back once it has been sent. */
    public Runnable dispatch(TriggerDriver.Batch batch) {
        Address trigger = batch.trigger();
        long id = batch.id();
        CompletableFuture<BatchResult> result = new CompletableFuture<>();
        var unused = result.thenAccept(ended -> reporter.accept(trigger, new TriggerCommands.Finish(id, ended)));
        workers.execute(() -> run(batch, result));
        return () -> result.cancel(false);
    }

    private void run(TriggerDriver.Batch batch, CompletableFuture<BatchResult> result) {
        EventRecords records = batch.records();
        int size = records.size();
        CompletableFuture<BatchResult> work;
        try {
            List<Integer> passing = new ArrayList<>(size);
            List<Integer> filtered = new ArrayList<>(0);
            for (int i = 0; i < size; i++) {
                int index = i;
                (batch.settings().filter().passes(wanted -> records.filtered(index, wanted)) ? passing : filtered)
                        .add(index);
            }
            FailureNotice notice = batch.notice();
            if (passing.isEmpty() || result.isCancelled()) {
                work = completedFuture(BatchResult.of(BatchResult.Kind.NOT_NEEDED, "", 0, List.of()));
            } else {
                work = notice == null ? send(batch, passing, result) : giveUp(batch, notice, passing);
            }
            work = work.thenApply(ended -> ended.withFiltered(filtered));
        } catch (RuntimeException | OutOfMemoryError e) {
            work = CompletableFuture.failedFuture(e);
        }
        var unused = work.exceptionally(failure -> {
                    LOG.log(Level.ERROR, "A trigger's batch failed", failure);
                    return BatchResult.of(
                            BatchResult.Kind.NOT_INVOKED,
                            "The batch failed inside Khlong. The server's log has the cause.",
                            0,
                            IntStream.range(0, size).boxed().toList());
                })
                .thenAccept(result::complete);
    }

    private CompletableFuture<BatchResult> send(
            TriggerDriver.Batch batch, List<Integer> passing, CompletableFuture<BatchResult> result) {
        TriggerSettings settings = batch.settings();
        BodyBuffer event = new BodyBuffer();
        batch.records().writeEvent(event, passing);
        ItemIds sent = settings.reportsItemFailures()
                ? batch.records().ids(passing)
                : new ItemIds(passing, List.of(), List.of());
        EventMemory memory = new EventMemory(engine.memory(), settings.target(), batch.onSent());
        CompletableFuture<HttpReply> call = transport.call(
                batch.trigger().account(), settings, event, Duration.ofSeconds(batch.timeoutSeconds()), memory);
        var unused = result.whenComplete((ended, cancellation) -> {
            call.cancel(false);
            memory.close();
        });
        return call.handleAsync(
                (reply, failure) -> failure == null
                        ? FunctionReplies.of(reply, settings, sent)
                        : FunctionReplies.ofFailure(failure, memory.wasWritten(), sent),
                workers);
    }

    private CompletableFuture<BatchResult> giveUp(
            TriggerDriver.Batch batch, FailureNotice notice, List<Integer> passing) {
        ShardRecords records = (ShardRecords) batch.records();
        String destination = batch.settings().onFailure();
        SkippedRange range = notice.rangeOf(records, passing, destination);
        Arn arn = Arn.parse(destination);
        if (arn == null) {
            return completedFuture(skipped(range, new byte[0]));
        }
        if (arn.service().equals("s3")) {
            BodyBuffer object = new BodyBuffer();
            notice.write(object, batch.settings(), records, passing, true);
            return transport
                    .putObject(
                            batch.trigger(),
                            arn.resource(),
                            notice.objectKey(batch.trigger().name(), range.shardId()),
                            object)
                    .handle((refusal, failure) -> failure == null
                            ? skipped(range.refused(refusal.orElse("")), new byte[0])
                            : BatchResult.of(
                                    BatchResult.Kind.NOT_INVOKED,
                                    "The on-failure bucket cannot be written. "
                                            + Failures.causeOf(failure).getMessage(),
                                    0,
                                    passing));
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        notice.write(text, batch.settings(), records, passing, false);
        byte[] handover = arn.service().equals("sns")
                ? new TopicHandover("", text.toByteArray(), null, baseUrl).encode()
                : new Handover.Sent(MessageContent.of(
                                text.toByteArray(), List.of(), batch.trigger().account(), null, null, null))
                        .encode();
        return completedFuture(skipped(range, handover));
    }

    private static BatchResult skipped(SkippedRange range, byte[] handover) {
        return new BatchResult(
                BatchResult.Kind.SKIPPED, "", "", 0, List.of(), List.of(), new BatchResult.Skip(range, handover));
    }
}
