package io.khlong.internal.triggers.api;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.handoff.CheckReceiver;
import io.khlong.internal.engine.handoff.Origin;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kinesis.source.ShardSource;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.sqs.message.SourceReply;
import io.khlong.internal.sqs.source.QueueSource;
import io.khlong.internal.triggers.settings.TriggerError;
import io.khlong.internal.triggers.settings.TriggerSettings;
import io.khlong.internal.triggers.trigger.TriggerCommands;
import io.khlong.internal.triggers.trigger.Triggers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/**
 * Creates and changes triggers, for the API and the config file, after checking what they name.
 */
public final class Mappings {
    private final Engine engine;
    private final Predicate<String> reachable;
    private final Function<String, CompletableFuture<Boolean>> hasBucket;

    /** The pairs of a source and a function that are being joined now, and so are not yet in the index. */
    private final Set<NameIndex> joining = ConcurrentHashMap.newKeySet();

    /** {@code reachable} tells whether the server's settings say where a function is. */
    public Mappings(
            Engine engine, Predicate<String> reachable, Function<String, CompletableFuture<Boolean>> hasBucket) {
        this.engine = engine;
        this.reachable = reachable;
        this.hasBucket = hasBucket;
    }

    public CompletableFuture<Optional<TriggerCommands.Description>> find(Address trigger) {
        return engine.submit(trigger, new TriggerCommands.Describe());
    }

    CompletableFuture<TriggerCommands.Description> describe(Address trigger) {
        return find(trigger).thenApply(found -> found.orElseThrow(Triggers::notFound));
    }

    public CompletableFuture<TriggerCommands.Description> create(
            Address trigger, ObjectNode document, Map<String, String> tags) {
        TriggerSettings settings = MappingDocuments.complete(document, trigger);
        return checkDestination(trigger, settings)
                .thenCompose(checked -> surveySource(trigger, settings))
                .thenCompose(latest -> joined(
                        trigger,
                        settings,
                        () -> engine.submit(
                                trigger,
                                new TriggerCommands.Create(JsonDocuments.write(document), tags, latest.orElse(null)))));
    }

    /** What stays as it was is not checked again, so that a trigger whose source or function has gone can be disabled. */
    public CompletableFuture<TriggerCommands.Description> update(Address trigger, String before, ObjectNode document) {
        TriggerSettings old = TriggerSettings.of(before);
        TriggerSettings settings = MappingDocuments.complete(document, trigger);
        Supplier<CompletableFuture<TriggerCommands.Description>> change =
                () -> engine.submit(trigger, new TriggerCommands.Update(before, JsonDocuments.write(document)));
        return (settings.onFailure().equals(old.onFailure())
                        ? completedFuture(Done.DONE)
                        : checkDestination(trigger, settings))
                .thenCompose(checked ->
                        settings.target().equals(old.target()) ? change.get() : joined(trigger, settings, change));
    }

    public CompletableFuture<Done> retag(Address trigger, Map<String, String> added, List<String> removed) {
        return engine.submit(trigger, new TriggerCommands.Retag(added, removed));
    }

    /** Runs the change if the function can be found, and no other trigger joins the source to it. */
    private <T> CompletableFuture<T> joined(
            Address trigger, TriggerSettings settings, Supplier<CompletableFuture<T>> change) {
        if (!settings.callsFunction()) {
            return change.get();
        }
        if (!reachable.test(settings.target())) {
            throw MappingDocuments.invalid(
                    "Function does not exist: neither --lambda-endpoint nor --lambda-function says where "
                            + settings.target() + " is.");
        }
        NameIndex pair = Triggers.between(trigger, settings);
        if (!joining.add(pair)) {
            throw conflict(settings, "is being created.");
        }
        return engine.read(store -> pair.all(store, null)
                        .map(NameIndex.Item::name)
                        .filter(uuid -> Triggers.all(trigger.account(), trigger.region())
                                .has(store, uuid))
                        .findFirst())
                .thenCompose(other -> {
                    if (other.isPresent()) {
                        throw conflict(
                                settings,
                                "already exists. Please update or delete the existing mapping with UUID "
                                        + other.get());
                    }
                    return change.get();
                })
                .whenComplete((done, failure) -> joining.remove(pair));
    }

    private static Rejection conflict(TriggerSettings settings, String ending) {
        return TriggerError.CONFLICT.because("An event source mapping with source (\" " + settings.sourceArn()
                + " \") and function (\" " + settings.target() + " \") " + ending);
    }

    /** Fails unless the trigger could read its source now. For a stream it completes with the shards. */
    private CompletableFuture<Optional<ShardSource.Changes>> surveySource(Address trigger, TriggerSettings settings) {
        if (settings.stream() == null) {
            return engine.submit(settings.source(), QueueSource.depth(trigger)).thenApply(reply -> {
                if (reply instanceof SourceReply.Refused refused) {
                    throw MappingDocuments.invalid(refused.reason());
                }
                return Optional.empty();
            });
        }
        ShardSource.Await survey =
                new ShardSource.Await(new ShardSource.Reader(trigger, settings.sourceArn()), ShardSource.Version.NONE);
        return engine.submit(settings.source(), survey)
                .thenApply(reply -> reply.map(answer -> {
                    if (answer instanceof ShardSource.Refused refused) {
                        throw MappingDocuments.invalid(refused.reason());
                    }
                    return (ShardSource.Changes) answer;
                }));
    }

    private CompletableFuture<Done> checkDestination(Address trigger, TriggerSettings settings) {
        Arn destination = Arn.parse(settings.onFailure());
        if (destination == null) {
            return completedFuture(Done.DONE);
        }
        Address receiver = TriggerSettings.receiverOf(settings.onFailure());
        CompletableFuture<Optional<Refusal>> answer = receiver == null
                ? hasBucket
                        .apply(destination.resource())
                        .thenApply(exists -> exists
                                ? Optional.empty()
                                : Optional.of(new Refusal(Refusal.Cause.GONE, "It does not exist.")))
                : engine.submit(receiver, new CheckReceiver(new Origin(trigger, null)));
        return answer.thenApply(refusal -> {
            if (refusal.isPresent()) {
                throw MappingDocuments.invalid("The OnFailure destination " + settings.onFailure() + " cannot be used. "
                        + refusal.get().detail());
            }
            return Done.DONE;
        });
    }
}
