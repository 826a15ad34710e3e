package io.khlong.internal.triggers.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.token.Listings;
import io.khlong.internal.triggers.model.CreateEventSourceMappingRequest;
import io.khlong.internal.triggers.model.DeleteEventSourceMappingRequest;
import io.khlong.internal.triggers.model.EventSourceMappingConfiguration;
import io.khlong.internal.triggers.model.GetEventSourceMappingRequest;
import io.khlong.internal.triggers.model.ListEventSourceMappingsRequest;
import io.khlong.internal.triggers.model.ListEventSourceMappingsResponse;
import io.khlong.internal.triggers.model.ListTagsResponse;
import io.khlong.internal.triggers.model.TriggersOperations;
import io.khlong.internal.triggers.model.UpdateEventSourceMappingRequest;
import io.khlong.internal.triggers.settings.TriggerError;
import io.khlong.internal.triggers.settings.TriggerSettings;
import io.khlong.internal.triggers.trigger.TriggerCommands;
import io.khlong.internal.triggers.trigger.TriggerStatus;
import io.khlong.internal.triggers.trigger.Triggers;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.Failures;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.shape.NoOutput;
import io.khlong.internal.wire.text.Excerpt;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** The operations on event source mappings and their tags. */
record MappingOperations(Engine engine, Mappings mappings, Listings listings) {
    /** As on AWS, whatever MaxItems asks for. */
    private static final int MAX_PAGE = 100;

    void register(Routes routes) {
        routes.add(TriggersOperations.CREATE_EVENT_SOURCE_MAPPING, this::create);
        routes.add(TriggersOperations.GET_EVENT_SOURCE_MAPPING, this::get);
        routes.add(TriggersOperations.LIST_EVENT_SOURCE_MAPPINGS, this::list);
        routes.add(TriggersOperations.UPDATE_EVENT_SOURCE_MAPPING, this::update);
        routes.add(TriggersOperations.DELETE_EVENT_SOURCE_MAPPING, this::delete);
        routes.add(
                TriggersOperations.TAG_RESOURCE, (input, request) -> retag(input.resource(), input.tags(), List.of()));
        routes.add(
                TriggersOperations.UNTAG_RESOURCE,
                (input, request) -> retag(input.resource(), Map.of(), input.tagKeys()));
        routes.add(
                TriggersOperations.LIST_TAGS,
                (input, request) -> mappings.describe(tagged(input.resource()))
                        .thenApply(found ->
                                new ListTagsResponse(found.definition().tags().byKey())));
    }

    static Address address(String uuid, Caller caller) {
        if (uuid.length() != Triggers.UUID_LENGTH) {
            throw Triggers.notFound();
        }
        return Triggers.address(caller.account(), caller.region(), uuid);
    }

    static Address tagged(String resource) {
        Arn arn = Arn.parse(resource);
        if (arn == null || !arn.resource().startsWith(Triggers.ARN_PREFIX)) {
            throw TriggerError.NOT_FOUND.because("Of Lambda's resources Khlong has only event source mappings, and not "
                    + Excerpt.of(resource) + ".");
        }
        return Triggers.address(arn.account(), arn.region(), arn.resource().substring(Triggers.ARN_PREFIX.length()));
    }

    private CompletableFuture<EventSourceMappingConfiguration> create(
            CreateEventSourceMappingRequest input, AwsRequest request) {
        Address trigger = address(UUID.randomUUID().toString(), request.caller());
        return mappings.create(
                        trigger,
                        MappingDocuments.treeOf(CreateEventSourceMappingRequest.SHAPE, input),
                        requireNonNullElse(input.tags(), Map.of()))
                .thenApply(created -> MappingDocuments.view(trigger, created, "Creating"));
    }

    private CompletableFuture<EventSourceMappingConfiguration> get(
            GetEventSourceMappingRequest input, AwsRequest request) {
        Address trigger = address(input.uuid(), request.caller());
        return mappings.describe(trigger).thenApply(found -> MappingDocuments.view(trigger, found, null));
    }

    private CompletableFuture<EventSourceMappingConfiguration> update(
            UpdateEventSourceMappingRequest input, AwsRequest request) {
        Address trigger = address(input.uuid(), request.caller());
        return mappings.describe(trigger).thenCompose(found -> {
            String before = found.definition().document();
            Boolean enabled = input.enabled();
            boolean switched =
                    enabled != null && enabled != TriggerSettings.of(before).enabled();
            String state = !switched ? "Updating" : Boolean.TRUE.equals(enabled) ? "Enabling" : "Disabling";
            return mappings.update(trigger, before, MappingDocuments.updated(before, input))
                    .thenApply(updated -> MappingDocuments.view(trigger, updated, state));
        });
    }

    private CompletableFuture<EventSourceMappingConfiguration> delete(
            DeleteEventSourceMappingRequest input, AwsRequest request) {
        Address trigger = address(input.uuid(), request.caller());
        return engine.submit(trigger, new TriggerCommands.Delete())
                .thenApply(last -> last.map(found -> MappingDocuments.view(trigger, found, "Deleting"))
                        .orElseGet(() -> bare(trigger, "Deleting").build()));
    }

    private static EventSourceMappingConfiguration.Builder bare(Address trigger, String state) {
        return EventSourceMappingConfiguration.builder()
                .uuid(trigger.name())
                .eventSourceMappingArn(Triggers.arn(trigger).toString())
                .state(state);
    }

    private CompletableFuture<ListEventSourceMappingsResponse> list(
            ListEventSourceMappingsRequest input, AwsRequest request) {
        Caller caller = request.caller();
        NameIndex index = Triggers.all(caller.account(), caller.region());
        String source = input.eventSourceArn();
        String function = input.functionName() == null
                ? null
                : MappingDocuments.functionArn(input.functionName(), caller.account(), caller.region());
        int limit = Math.min(requireNonNullElse(input.maxItems(), MAX_PAGE), MAX_PAGE);
        Listings.Reader<String> reader = after -> engine.read(store -> {
            List<String> uuids = index.all(store, after)
                    .filter(item -> Triggers.Listing.of(item).matches(source, function))
                    .limit(limit + 1L)
                    .map(NameIndex.Item::name)
                    .toList();
            return uuids.size() > limit
                    ? new Listings.Page<>(uuids.subList(0, limit), uuids.get(limit - 1))
                    : new Listings.Page<>(uuids, null);
        });
        return listings.page(index, input.marker(), reader).thenCompose(page -> {
            List<CompletableFuture<Optional<EventSourceMappingConfiguration>>> views = page.items().stream()
                    .map(uuid -> listed(address(uuid, caller)))
                    .toList();
            return CompletableFuture.allOf(views.toArray(CompletableFuture<?>[]::new))
                    .thenApply(all -> new ListEventSourceMappingsResponse(
                            page.next(),
                            views.stream().flatMap(view -> view.join().stream()).toList()));
        });
    }

    /** One that is set aside must not fail the listing, which is how its UUID is found to delete it. */
    private CompletableFuture<Optional<EventSourceMappingConfiguration>> listed(Address trigger) {
        return mappings.find(trigger)
                .thenApply(found -> found.map(description -> MappingDocuments.view(trigger, description, null)))
                .exceptionallyCompose(failure -> Failures.causeOf(failure) instanceof Rejection rejection
                        ? completedFuture(Optional.of(bare(trigger, "Disabled")
                                .lastProcessingResult(TriggerStatus.PROBLEM + rejection.getMessage())
                                .build()))
                        : CompletableFuture.failedFuture(failure));
    }

    private CompletableFuture<NoOutput> retag(String resource, Map<String, String> added, List<String> removed) {
        return mappings.retag(tagged(resource), added, removed).thenApply(done -> NoOutput.NO_OUTPUT);
    }
}
