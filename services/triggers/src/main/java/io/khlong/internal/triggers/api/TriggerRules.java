package io.khlong.internal.triggers.api;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.buckets.receiver.BucketTarget;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kinesis.source.StreamSource;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.access.Claim;
import io.khlong.internal.kit.auth.AccessRules;
import io.khlong.internal.kit.auth.Permission;
import io.khlong.internal.sqs.message.QueueTarget;
import io.khlong.internal.triggers.event.FailureNotice;
import io.khlong.internal.triggers.model.CreateEventSourceMappingRequest;
import io.khlong.internal.triggers.model.UpdateEventSourceMappingRequest;
import io.khlong.internal.triggers.settings.TriggerSettings;
import io.khlong.internal.triggers.trigger.TriggerCommands;
import io.khlong.internal.triggers.trigger.Triggers;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.node.ObjectNode;

/**
 * The permissions that the operations need. There are no roles, so a trigger works on the authority of whoever set it
 * up: that key must itself be allowed to read the source, call the function and write to the destination.
 */
final class TriggerRules implements AccessRules {
    private static final ErrorCode DENIAL = ErrorCode.of("AccessDeniedException", 403);

    @Override
    public ErrorCode denial() {
        return DENIAL;
    }

    @Override
    public <I> List<Permission> needsOf(Operation<I, ?> operation, I input, Caller caller) {
        String action = "lambda:" + operation.name();
        String uuid = operation.textOf(input, "UUID");
        String resource = operation.textOf(input, "Resource");
        if (uuid != null) {
            return List.of(needOf(action, Triggers.arn(Triggers.address(caller.account(), caller.region(), uuid))));
        }
        Arn tagged = resource == null ? null : Arn.parse(resource);
        return List.of(tagged == null ? Permission.inAccount(action, caller) : needOf(action, tagged));
    }

    @Override
    public CompletableFuture<List<Permission>> storedNeedsOf(Object input, Caller caller, Engine engine) {
        if (input instanceof CreateEventSourceMappingRequest create) {
            return completedFuture(
                    toRun(MappingDocuments.treeOf(CreateEventSourceMappingRequest.SHAPE, create), caller));
        }
        if (input instanceof UpdateEventSourceMappingRequest update && !onlyDisables(update)) {
            return engine.submit(MappingOperations.address(update.uuid(), caller), new TriggerCommands.Describe())
                    .thenApply(found -> toRun(
                            MappingDocuments.updated(
                                    found.orElseThrow(Triggers::notFound)
                                            .definition()
                                            .document(),
                                    update),
                            caller));
        }
        return completedFuture(List.of());
    }

    private static boolean onlyDisables(UpdateEventSourceMappingRequest update) {
        return update.equals(UpdateEventSourceMappingRequest.builder()
                .uuid(update.uuid())
                .enabled(false)
                .build());
    }

    /** Only the config file can name a URL, so there is no permission for one. */
    private static List<Permission> toRun(ObjectNode document, Caller caller) {
        TriggerSettings settings =
                MappingDocuments.complete(document, Triggers.address(caller.account(), caller.region(), ""));
        Address source = settings.source();
        List<Permission> needs = new ArrayList<>();
        if (settings.stream() == null) {
            needs.add(shared("sqs:ReceiveMessage", QueueTarget.arn(source).toString(), source));
            needs.add(shared("sqs:DeleteMessage", QueueTarget.arn(source).toString(), source));
        } else {
            needs.add(shared("kinesis:GetRecords", StreamSource.arnOf(source), source));
        }
        if (settings.callsFunction()) {
            needs.add(Permission.ownersOnly("lambda:InvokeFunction", requireNonNull(Arn.parse(settings.target()))));
        }
        Arn destination = Arn.parse(settings.onFailure());
        if (destination != null) {
            Address receiver = TriggerSettings.receiverOf(settings.onFailure());
            needs.add(
                    receiver == null
                            ? BucketTarget.permissionToPut(
                                    destination.resource(), FailureNotice.KEY_PREFIX + "*", caller)
                            : shared(
                                    destination.service().equals("sns") ? "sns:Publish" : "sqs:SendMessage",
                                    destination.toString(),
                                    receiver));
        }
        return needs;
    }

    private static Permission shared(String action, String resource, Address holder) {
        return Permission.on(action, resource, holder, Claim.Reach.SHAREABLE);
    }
}
