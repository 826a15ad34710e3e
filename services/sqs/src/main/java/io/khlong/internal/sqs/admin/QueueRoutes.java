package io.khlong.internal.sqs.admin;

import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.console.AdminApi;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.sqs.console.QueueKind;
import io.khlong.internal.sqs.message.SqsError;
import io.khlong.internal.sqs.queue.LoadMessages;
import io.khlong.internal.sqs.queue.Peek;
import io.khlong.internal.sqs.queue.QueueConsumers;
import io.khlong.internal.sqs.queue.Queues;
import io.khlong.internal.sqs.queue.SelectionCommands;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** SQS's part of the admin API. */
public final class QueueRoutes {
    /** The most messages in a page, and in one request to load. */
    public static final int MAX_MESSAGES = 1_000;

    private static final int USUAL_MESSAGES = 50;

    private static final long PAGE_BYTES = 1 << 20;
    private static final long MAX_LOAD_BYTES = 2 << 20;

    record Page(
            long now,
            List<MessageLine> messages,
            long examined,
            long depth,
            @Nullable String next) {}

    private final StatusCollector statuses;

    private QueueRoutes(StatusCollector statuses) {
        this.statuses = statuses;
    }

    public static List<AdminRoute> table(StatusCollector statuses) {
        AdminApi api = new AdminApi(statuses, SqsError.QUEUE_DOES_NOT_EXIST);
        QueueRoutes routes = new QueueRoutes(statuses);
        return List.of(
                api.get("queue/messages", request -> routes.list(routes.about(request))),
                api.get("queue/consumers", request -> consumers(routes.about(request))),
                api.post("queue/load", request -> load(routes.about(request))),
                api.post("queue/move", request -> MessageChange.move(routes.about(request))),
                api.post("queue/delete", request -> MessageChange.delete(routes.about(request))),
                api.post("queue/release", request -> MessageChange.release(routes.about(request))));
    }

    private ViewRequest about(AdminRequest request) {
        return ViewRequest.about(QueueKind.INSTANCE, statuses.engine(), request);
    }

    private static CompletableFuture<QueueConsumers> consumers(ViewRequest view) {
        view.request().refuseOtherParameters("name", "account", "region");
        return view.ask("sqs:GetQueueAttributes", new QueueConsumers.Get());
    }

    private CompletableFuture<Page> list(ViewRequest view) {
        SelectionRequest selected = new SelectionRequest(view, Set.of(Slot.State.values()));
        int limit = view.limit(USUAL_MESSAGES, MAX_MESSAGES);
        List<Peek.Seen> found = new ArrayList<>();
        return view.request()
                .require("sqs:ReceiveMessage", view.arn())
                .thenCompose(allowed -> fill(selected, found, limit))
                .thenApplyAsync(
                        filled -> new Page(
                                view.engine().now(),
                                found.stream().map(MessageLine::of).toList(),
                                selected.examined,
                                selected.depth,
                                selected.next()),
                        statuses.background());
    }

    private static CompletableFuture<Void> fill(SelectionRequest selected, List<Peek.Seen> found, int limit) {
        return selected.view
                .engine()
                .submit(selected.view.address(), new SelectionCommands.Read(selected.nextScan(limit - found.size())))
                .thenCompose(page -> {
                    found.addAll(page.messages());
                    long bytes = found.stream()
                            .mapToLong(seen -> seen.message().content().size())
                            .sum();
                    return selected.advance(page.reach()) && found.size() < limit && bytes < PAGE_BYTES
                            ? fill(selected, found, limit)
                            : CompletableFuture.allOf();
                });
    }

    /** A redrive sends a dead letter to the source that it names, so the caller must be allowed to send there too. */
    private static CompletableFuture<LoadMessages.Loaded> load(ViewRequest view) {
        view.request().refuseOtherParameters("name", "account", "region");
        List<LoadMessages.Entry> entries = entriesIn(view);
        Address queue = view.address();
        return CompletableFuture.allOf(entries.stream()
                        .map(LoadMessages.Entry::deadLetterSource)
                        .filter(Objects::nonNull)
                        .distinct()
                        .map(source -> view.request()
                                .require(
                                        "sqs:SendMessage",
                                        Queues.arn(Queues.address(queue.account(), queue.region(), source))))
                        .toArray(CompletableFuture<?>[]::new))
                .thenCompose(allowed -> view.ask("sqs:SendMessage", new LoadMessages(entries)));
    }

    private static List<LoadMessages.Entry> entriesIn(ViewRequest view) {
        List<LoadMessages.Entry> entries = new ArrayList<>();
        try (DumpReader reader = new DumpReader(
                new ByteArrayInputStream(view.request().exchange().body()))) {
            try {
                long bytes = 0;
                for (JsonNode line = reader.next(); line != null; line = reader.next()) {
                    LoadMessages.Entry entry = MessageLine.read(
                            line, view.address().name(), view.address().account());
                    entries.add(entry);
                    bytes += entry.content().size();
                    if (entries.size() > MAX_MESSAGES || bytes > MAX_LOAD_BYTES) {
                        throw AdminReplies.BAD_REQUEST.because("One request loads at most " + MAX_MESSAGES
                                + " messages and " + MAX_LOAD_BYTES + " bytes.");
                    }
                }
            } catch (Rejection e) {
                throw AdminReplies.BAD_REQUEST.because("Line " + reader.line() + ": " + e.getMessage());
            }
        }
        return entries;
    }
}
