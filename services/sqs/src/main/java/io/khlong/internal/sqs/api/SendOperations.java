package io.khlong.internal.sqs.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.Digests;
import io.khlong.internal.kit.MessageAttribute;
import io.khlong.internal.kit.auth.Authorizer;
import io.khlong.internal.sqs.message.MessageContent;
import io.khlong.internal.sqs.message.MessageRules;
import io.khlong.internal.sqs.message.SqsError;
import io.khlong.internal.sqs.model.MessageAttributeValue;
import io.khlong.internal.sqs.model.MessageSystemAttributeValue;
import io.khlong.internal.sqs.model.SendMessageBatchRequest;
import io.khlong.internal.sqs.model.SendMessageBatchRequestEntry;
import io.khlong.internal.sqs.model.SendMessageBatchResult;
import io.khlong.internal.sqs.model.SendMessageBatchResultEntry;
import io.khlong.internal.sqs.model.SendMessageRequest;
import io.khlong.internal.sqs.model.SendMessageResult;
import io.khlong.internal.sqs.model.SqsOperations;
import io.khlong.internal.sqs.queue.Send;
import io.khlong.internal.sqs.settings.QueueSettings;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.text.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** SendMessage and SendMessageBatch. */
record SendOperations(QueueClient queues) {
    private static final String TRACE_HEADER = "AWSTraceHeader";

    /** A checked message, and the digest of the system attributes that came with it. */
    private record Outgoing(Send.Entry entry, @Nullable String systemAttributesMd5) {}

    void register(Routes routes) {
        routes.add(SqsOperations.SEND_MESSAGE, this::send);
        routes.add(SqsOperations.SEND_MESSAGE_BATCH, this::sendBatch);
    }

    private CompletableFuture<SendMessageResult> send(SendMessageRequest input, AwsRequest request) {
        Address queue = QueueUrls.resolve(input.queueUrl(), request.caller());
        SendMessageBatchRequestEntry asEntry = new SendMessageBatchRequestEntry(
                "",
                input.messageBody(),
                input.delaySeconds(),
                input.messageAttributes(),
                input.messageSystemAttributes(),
                input.messageDeduplicationId(),
                input.messageGroupId());
        Outgoing outgoing = checked(asEntry, request);
        return queues.engine()
                .submit(queue, Authorizer.guard(request, new Send(List.of(outgoing.entry()), false)))
                .thenApply(results -> {
                    Send.Accepted accepted = results.get(0).orThrow();
                    if (accepted.duplicate()) {
                        request.markDuplicate();
                    }
                    SendMessageBatchResultEntry sent = resultOf(queue, "", outgoing, accepted);
                    return new SendMessageResult(
                            sent.md5OfMessageBody(),
                            sent.md5OfMessageAttributes(),
                            sent.md5OfMessageSystemAttributes(),
                            sent.messageId(),
                            sent.sequenceNumber());
                });
    }

    private CompletableFuture<SendMessageBatchResult> sendBatch(SendMessageBatchRequest input, AwsRequest request) {
        Address queue = QueueUrls.resolve(input.queueUrl(), request.caller());
        BatchCall<Outgoing> batch = new BatchCall<>(
                "SendMessageBatchRequestEntry",
                input.entries(),
                SendMessageBatchRequestEntry::id,
                entry -> checked(entry, request));
        List<Send.Entry> entries = new ArrayList<>(batch.entries().size());
        long bytes = 0;
        for (Outgoing outgoing : batch.entries()) {
            entries.add(outgoing.entry());
            bytes += outgoing.entry().content().size();
        }
        if (bytes > MessageRules.MAX_BYTES) {
            throw SqsError.BATCH_REQUEST_TOO_LONG.because("Batch requests cannot be longer than "
                    + MessageRules.MAX_BYTES + " bytes. You have sent " + bytes + " bytes.");
        }
        return queues.engine()
                .submit(queue, Authorizer.guard(request, new Send(entries, true)))
                .thenApply(results -> batch.reply(
                        results,
                        (id, outgoing, accepted) -> resultOf(queue, id, outgoing, accepted),
                        SendMessageBatchResult::new));
    }

    private static SendMessageBatchResultEntry resultOf(
            Address queue, String id, Outgoing outgoing, Send.Accepted accepted) {
        MessageContent content = outgoing.entry().content();
        return new SendMessageBatchResultEntry(
                id,
                accepted.id().toString(),
                Digests.hex(content.bodyMd5()),
                MessageAttribute.md5(content.attributes()),
                outgoing.systemAttributesMd5(),
                MessageView.sequenceNumber(queue, accepted.sequence()));
    }

    private static Outgoing checked(SendMessageBatchRequestEntry entry, AwsRequest request) {
        MessageRules.checkBody(entry.messageBody());
        MessageRules.checkId("MessageGroupId", entry.messageGroupId());
        MessageRules.checkId("MessageDeduplicationId", entry.messageDeduplicationId());
        Ranges.check(
                "DelaySeconds",
                entry.delaySeconds(),
                0,
                QueueSettings.MAX_DELAY_SECONDS,
                "DelaySeconds must be >= 0 and <= 900.");
        MessageAttribute trace = traceAttribute(requireNonNullElse(entry.messageSystemAttributes(), Map.of()));
        MessageContent content = MessageContent.of(
                entry.messageBody().getBytes(UTF_8),
                attributes(requireNonNullElse(entry.messageAttributes(), Map.of())),
                request.caller().account(),
                trace == null ? request.traceHeader() : new String(trace.value(), UTF_8),
                entry.messageGroupId(),
                entry.messageDeduplicationId());
        return new Outgoing(
                new Send.Entry(content, entry.delaySeconds()),
                trace == null ? null : MessageAttribute.md5(List.of(trace)));
    }

    private static List<MessageAttribute> attributes(Map<String, MessageAttributeValue> given) {
        MessageRules.checkAttributeCount(given.size());
        List<MessageAttribute> attributes = new ArrayList<>(given.size());
        given.forEach((name, value) -> {
            checkNoLists(value.stringListValues(), value.binaryListValues());
            attributes.add(MessageRules.attribute(name, value.dataType(), value.stringValue(), value.binaryValue()));
        });
        return attributes;
    }

    private static @Nullable MessageAttribute traceAttribute(Map<String, MessageSystemAttributeValue> given) {
        for (String name : given.keySet()) {
            if (!name.equals(TRACE_HEADER)) {
                throw SqsError.INVALID_PARAMETER_VALUE.because(
                        "Message system attribute name '" + Excerpt.of(name) + "' is invalid.");
            }
        }
        MessageSystemAttributeValue value = given.get(TRACE_HEADER);
        if (value == null) {
            return null;
        }
        checkNoLists(value.stringListValues(), value.binaryListValues());
        MessageAttribute trace =
                MessageRules.attribute(TRACE_HEADER, value.dataType(), value.stringValue(), value.binaryValue());
        if (!trace.dataType().equals("String") || trace.value().length > MessageRules.MAX_TRACE_HEADER_LENGTH) {
            throw SqsError.INVALID_PARAMETER_VALUE.because(
                    "Message system attribute '" + TRACE_HEADER + "' must be of type 'String', and at most "
                            + MessageRules.MAX_TRACE_HEADER_LENGTH + " bytes long.");
        }
        return trace;
    }

    private static void checkNoLists(@Nullable List<String> texts, @Nullable List<byte[]> blobs) {
        if ((texts != null && !texts.isEmpty()) || (blobs != null && !blobs.isEmpty())) {
            throw SqsError.UNSUPPORTED_OPERATION.because(
                    "Message attribute list values in SendMessage operation are not supported.");
        }
    }
}
