package io.khlong.internal.sns.api;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Uuids;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.BatchIds;
import io.khlong.internal.kit.FifoSequence;
import io.khlong.internal.kit.auth.Authorizer;
import io.khlong.internal.sns.driver.Carriers;
import io.khlong.internal.sns.message.Arns;
import io.khlong.internal.sns.message.Draft;
import io.khlong.internal.sns.message.Notice;
import io.khlong.internal.sns.message.PhoneNumbers;
import io.khlong.internal.sns.message.SnsError;
import io.khlong.internal.sns.mobile.ApplicationCommands;
import io.khlong.internal.sns.mobile.DeviceArn;
import io.khlong.internal.sns.model.BatchResultErrorEntry;
import io.khlong.internal.sns.model.PublishBatchInput;
import io.khlong.internal.sns.model.PublishBatchRequestEntry;
import io.khlong.internal.sns.model.PublishBatchResponse;
import io.khlong.internal.sns.model.PublishBatchResultEntry;
import io.khlong.internal.sns.model.PublishInput;
import io.khlong.internal.sns.model.PublishResponse;
import io.khlong.internal.sns.model.SnsErrors;
import io.khlong.internal.sns.model.SnsOperations;
import io.khlong.internal.sns.settings.Protocol;
import io.khlong.internal.sns.settings.TopicSettings;
import io.khlong.internal.sns.topic.Publish;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.text.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Publish and PublishBatch. */
record PublishOperations(Engine engine, Carriers carriers) {

    void register(Routes routes) {
        routes.add(SnsOperations.PUBLISH, this::publish);
        routes.add(SnsOperations.PUBLISH_BATCH, this::publishBatch);
    }

    private CompletableFuture<PublishResponse> publish(PublishInput input, AwsRequest request) {
        PublishBatchRequestEntry entry = new PublishBatchRequestEntry(
                "",
                input.message(),
                input.subject(),
                input.messageStructure(),
                input.messageAttributes(),
                input.messageDeduplicationId(),
                input.messageGroupId());
        Rejection fault = Drafts.textFault(entry);
        if (fault != null) {
            throw fault;
        }
        String target = input.targetArn();
        if (count(input.topicArn()) + count(target) + count(input.phoneNumber()) > 1) {
            throw SnsError.invalid("TopicArn, TargetArn or PhoneNumber", "only one of them can be given");
        }
        if (input.phoneNumber() != null) {
            return toPhone(input.phoneNumber(), entry, request);
        }
        if (target != null && DeviceArn.isOne(Arns.parse("TargetArn", target))) {
            return toDevice(DeviceArn.parse("TargetArn", target), entry, request);
        }
        String topicArn = target != null ? target : input.topicArn();
        if (topicArn == null) {
            throw SnsParameters.missing("TopicArn or TargetArn");
        }
        Address topic = SnsParameters.topic(target != null ? "TargetArn" : "TopicArn", topicArn, request);
        Draft draft = draft(entry, Draft.DEFAULT, request);
        return engine.submit(
                        topic,
                        Authorizer.guard(
                                request,
                                new Publish(List.of(draft), draft.content().size(), false)))
                .thenApply(all -> {
                    Publish.Accepted accepted = all.get(0);
                    if (accepted.duplicate()) {
                        request.markDuplicate();
                    }
                    return new PublishResponse(accepted.id().toString(), sequenceNumber(accepted));
                });
    }

    private static int count(@Nullable String destination) {
        return destination == null ? 0 : 1;
    }

    private CompletableFuture<PublishResponse> toPhone(
            String given, PublishBatchRequestEntry entry, AwsRequest request) {
        String number = PhoneNumbers.normalize(given);
        if (number == null) {
            throw SnsError.invalid("PhoneNumber", Excerpt.of(given) + " is not valid to publish to");
        }
        Notice notice = direct(
                entry,
                Protocol.SMS.wireName(),
                request.caller().account(),
                request.caller().region(),
                request);
        String text = notice.content().text();
        if (text.codePointCount(0, text.length()) > Carriers.MAX_TEXT_CHARACTERS) {
            throw SnsError.invalid(
                    "Message", "a text can have at most " + Carriers.MAX_TEXT_CHARACTERS + " characters");
        }
        return send(notice, Protocol.SMS, number);
    }

    private CompletableFuture<PublishResponse> toDevice(
            DeviceArn device, PublishBatchRequestEntry entry, AwsRequest request) {
        Address application = device.application();
        Notice notice = direct(entry, device.platform(), application.account(), application.region(), request);
        return engine.submit(application, new ApplicationCommands.Reach(device.id()))
                .thenCompose(reachable -> send(notice, Protocol.APPLICATION, device.toString()));
    }

    private Notice direct(
            PublishBatchRequestEntry entry, String key, String account, String region, AwsRequest request) {
        Draft draft = draft(entry, key, request);
        if (draft.content().size() > TopicSettings.USUAL_MAX_BYTES) {
            throw SnsError.invalid("Message too long");
        }
        if (entry.messageGroupId() != null || entry.messageDeduplicationId() != null) {
            throw SnsError.invalid("MessageGroupId or MessageDeduplicationId", "they are only for topics");
        }
        String variant = draft.variantFor(key);
        return Notice.direct(
                Uuids.random(ThreadLocalRandom.current()),
                engine.now(),
                account,
                region,
                draft.contentOf(variant),
                variant.equals(key));
    }

    private CompletableFuture<PublishResponse> send(Notice notice, Protocol protocol, String endpoint) {
        return carriers.sendDirect(notice, protocol, endpoint)
                .thenApply(done -> new PublishResponse(notice.id().toString(), null));
    }

    private CompletableFuture<PublishBatchResponse> publishBatch(PublishBatchInput input, AwsRequest request) {
        Address topic = SnsParameters.topic(input.topicArn(), request);
        checkIds(input.publishBatchRequestEntries());
        String traceHeader = request.traceHeader();
        String baseUrl = request.baseUrl();
        List<String> ids = new ArrayList<>(BatchIds.MAX_ENTRIES);
        List<Draft> drafts = new ArrayList<>(BatchIds.MAX_ENTRIES);
        List<BatchResultErrorEntry> failed = new ArrayList<>(0);
        int bytes = 0;
        for (PublishBatchRequestEntry entry : input.publishBatchRequestEntries()) {
            Rejection fault = Drafts.textFault(entry);
            if (fault != null) {
                failed.add(new BatchResultErrorEntry(
                        entry.id(), SnsErrors.INVALID_PARAMETER.queryCode(), fault.getMessage(), true));
                continue;
            }
            Draft draft = Drafts.of(entry, Draft.DEFAULT, request.caller().account(), traceHeader, baseUrl);
            ids.add(entry.id());
            drafts.add(draft);
            bytes += draft.content().size();
        }
        return engine.submit(topic, Authorizer.guard(request, new Publish(drafts, bytes, true)))
                .thenApply(accepted -> {
                    List<PublishBatchResultEntry> successful = new ArrayList<>(ids.size());
                    for (int i = 0; i < ids.size(); i++) {
                        successful.add(new PublishBatchResultEntry(
                                ids.get(i), accepted.get(i).id().toString(), sequenceNumber(accepted.get(i))));
                    }
                    return new PublishBatchResponse(successful, failed);
                });
    }

    private static void checkIds(List<PublishBatchRequestEntry> entries) {
        BatchIds.check(entries.stream().map(PublishBatchRequestEntry::id).toList(), (fault, id) -> switch (fault) {
            case EMPTY -> SnsError.EMPTY_BATCH_REQUEST.because("The batch request doesn't contain any entries.");
            case TOO_MANY ->
                SnsError.TOO_MANY_ENTRIES_IN_BATCH_REQUEST.because(
                        "The batch request contains more entries than permissible.");
            case INVALID ->
                SnsError.INVALID_BATCH_ENTRY_ID.because("The Id of a batch entry in the batch request "
                        + (id.length() > BatchIds.MAX_LENGTH
                                ? "is too long: "
                                : "contains an impermissible character: ")
                        + Excerpt.of(id));
            case REPEATED ->
                SnsError.BATCH_ENTRY_IDS_NOT_DISTINCT.because(
                        "Two or more batch entries in the request have the same Id.");
        });
    }

    private static Draft draft(PublishBatchRequestEntry entry, String needed, AwsRequest request) {
        return Drafts.of(entry, needed, request.caller().account(), request.traceHeader(), request.baseUrl());
    }

    private static @Nullable String sequenceNumber(Publish.Accepted accepted) {
        return accepted.sequenceNumber() == 0 ? null : FifoSequence.format(accepted.sequenceNumber());
    }
}
