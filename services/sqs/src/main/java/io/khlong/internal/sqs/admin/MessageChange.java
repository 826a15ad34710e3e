package io.khlong.internal.sqs.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.backlog.Slot;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.sqs.queue.MessageScan;
import io.khlong.internal.sqs.queue.MoveSelected;
import io.khlong.internal.sqs.queue.QueueMachine;
import io.khlong.internal.sqs.queue.QueueStatus;
import io.khlong.internal.sqs.queue.Queues;
import io.khlong.internal.sqs.queue.SelectionCommands;
import io.khlong.internal.wire.text.Excerpt;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One request to move, delete or release selected messages. */
final class MessageChange {
    record Reply(
            long changed,
            long left,
            @Nullable String reason,
            boolean stopped,
            long examined,
            long depth,
            String start,
            @Nullable String next) {}

    private final SelectionRequest selected;
    private final ViewRequest view;
    private final boolean dryRun;
    private final long limit;
    private final Set<String> allowedSources = new HashSet<>();
    private long changed;
    private long left;
    private @Nullable String reason;
    private boolean stopped;

    private MessageChange(SelectionRequest selected) {
        selected.refuseEmptyConditions();
        this.selected = selected;
        this.view = selected.view;
        this.dryRun = view.request().flag("dryRun");
        this.limit = view.number("limit", Long.MAX_VALUE);
    }

    static CompletableFuture<Reply> delete(ViewRequest view) {
        SelectionRequest selected = new SelectionRequest(view, Set.of(Slot.State.values()), "dryRun", "all");
        if (!view.request().flag("all") && !selected.hasCondition()) {
            throw AdminReplies.BAD_REQUEST.because("Select some messages, or give all=true.");
        }
        MessageChange change = new MessageChange(selected);
        return change.allowed("sqs:DeleteMessage")
                .thenCompose(allowed -> change.run(scan -> new SelectionCommands.Remove(scan, change.dryRun)));
    }

    static CompletableFuture<Reply> release(ViewRequest view) {
        SelectionRequest selected = new SelectionRequest(view, Set.of(Slot.State.IN_FLIGHT), "dryRun");
        if (selected.states().contains(Slot.State.READY)) {
            throw AdminReplies.BAD_REQUEST.because("Only messages that are in flight or delayed can be released.");
        }
        MessageChange change = new MessageChange(selected);
        return change.allowed("sqs:ChangeMessageVisibility")
                .thenCompose(allowed -> change.run(scan -> new SelectionCommands.Release(scan, change.dryRun)));
    }

    static CompletableFuture<Reply> move(ViewRequest view) {
        MessageChange change =
                new MessageChange(new SelectionRequest(view, Set.of(Slot.State.values()), "dryRun", "to"));
        if (Queues.isFifo(view.address().name())) {
            change.selected.includeHiddenWithReady();
        }
        String to = view.request().parameter("to");
        return change.allowed("sqs:DeleteMessage")
                .thenCompose(allowed -> change.checkDestinations(to == null ? Set.of() : Set.of(to)))
                .thenCompose(checked -> change.run(
                        scan -> new MoveSelected(scan, to, Set.copyOf(change.allowedSources), change.dryRun)));
    }

    /** Selecting by content reveals it, so every change also needs the right to receive. */
    private CompletableFuture<Void> allowed(String action) {
        return view.request()
                .require("sqs:ReceiveMessage", view.arn())
                .thenCompose(allowed -> view.request().require(action, view.arn()));
    }

    private CompletableFuture<Void> checkDestinations(Set<String> names) {
        return CompletableFuture.allOf(
                names.stream().map(this::checkDestination).toArray(CompletableFuture<?>[]::new));
    }

    private CompletableFuture<?> checkDestination(String name) {
        Address source = view.address();
        if (!Queues.isName(name) || name.equals(source.name()) || Queues.isFifo(name) != Queues.isFifo(source.name())) {
            return CompletableFuture.failedFuture(AdminReplies.BAD_REQUEST.because("Messages cannot move to '"
                    + Excerpt.of(name) + "': it must be another queue, and FIFO if and only if this one is."));
        }
        Address queue = Queues.address(source.account(), source.region(), name);
        return new ViewRequest(view.engine(), view.request(), queue, Queues.arn(queue))
                .status("sqs:SendMessage", new QueueStatus.Get());
    }

    private CompletableFuture<Reply> run(
            Function<MessageScan, Command<QueueMachine, SelectionCommands.Outcome>> command) {
        return view.engine()
                .submit(view.address(), command.apply(selected.nextScan(limit - changed)))
                .thenCompose(outcome -> {
                    if (!outcome.unchecked().isEmpty()) {
                        allowedSources.addAll(outcome.unchecked());
                        // What this request has done is reported first. The next one then fails in the same place.
                        return checkDestinations(outcome.unchecked())
                                .thenApply(checked -> true)
                                .exceptionallyCompose(failure -> changed + left > 0
                                        ? completedFuture(false)
                                        : CompletableFuture.failedFuture(failure))
                                .thenCompose(allowed -> allowed ? run(command) : completedFuture(reply()));
                    }
                    changed += outcome.changed();
                    left += outcome.left();
                    reason = outcome.reason() == null ? reason : outcome.reason();
                    stopped = outcome.stopped();
                    return selected.advance(outcome.reach()) && !stopped && changed < limit
                            ? run(command)
                            : completedFuture(reply());
                });
    }

    private Reply reply() {
        return new Reply(
                changed,
                left,
                reason,
                stopped,
                selected.examined,
                selected.depth,
                selected.start(),
                stopped ? null : selected.next());
    }
}
