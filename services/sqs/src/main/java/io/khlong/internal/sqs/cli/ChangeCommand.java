package io.khlong.internal.sqs.cli;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.plugin.cli.AdminCall;
import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.Amounts;
import io.khlong.internal.plugin.cli.ClientCommand;
import io.khlong.internal.plugin.cli.CommandFailure;
import io.khlong.internal.plugin.cli.CountConverter;
import io.khlong.internal.plugin.cli.ExitStatus;
import io.khlong.internal.plugin.cli.ProgressBar;
import io.khlong.internal.plugin.cli.ProgressFlag;
import io.khlong.internal.plugin.cli.Terminal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The commands that change selected messages: those that the queue held when the command began. */
abstract class ChangeCommand extends ClientCommand {
    @Mixin
    final SelectionFlags selection = new SelectionFlags();

    @Option(
            names = "--limit",
            order = 21,
            paramLabel = "N",
            converter = CountConverter.class,
            description = "Stop after this many, oldest first.")
    private long limit = Long.MAX_VALUE;

    @Option(names = "--dry-run", order = 22, description = "Count what would be done, and change nothing.")
    private boolean dryRun;

    @Option(names = "--json", order = 23, description = "Print the result as JSON.")
    private boolean json;

    @Mixin
    private final ProgressFlag progress = new ProgressFlag();

    private final String verb;
    private final String activity;
    private final String past;
    private long changed;
    private long left;
    private @Nullable String reason;
    private boolean stopped;

    ChangeCommand(String verb, String activity, String past) {
        this.verb = verb;
        this.activity = activity;
        this.past = past;
    }

    /** Adds the command's own parameters. */
    abstract AdminCall complete(AdminCall call, AdminClient client);

    @Override
    protected final void run(AdminClient client, Terminal terminal) {
        AdminCall call = complete(selection.call(client, "queue/" + verb), client);
        try (ProgressBar bar = progress.start(terminal)) {
            QueuePages pages = new QueuePages(bar, dryRun ? "Counting" : activity);
            if (!dryRun) {
                pages.bound(client, selection.queue(client), call.with("dryRun", true));
            }
            change(client, call.with("dryRun", dryRun), pages);
        } catch (CommandFailure e) {
            boolean inDoubt = e.status() == ExitStatus.UNAVAILABLE;
            throw dryRun || (changed == 0 && !inDoubt)
                    ? e
                    : e.and(past + " " + Amounts.count(changed, "message") + " before that"
                            + (inDoubt ? ", and perhaps more." : "."));
        }
        if (json) {
            terminal.printJson(JsonDocuments.newObject()
                    .put("changed", changed)
                    .put("left", left)
                    .put("reason", reason)
                    .put("stopped", stopped)
                    .put("dryRun", dryRun));
        } else {
            terminal.print((dryRun ? "Would " + verb : past) + " " + Amounts.count(changed, "message") + ".");
        }
        terminal.flush();
        boolean uncounted = client.hasRepeatedAChange() && !dryRun;
        if (uncounted) {
            terminal.note("A reply was lost on the way, so the count may be too low.");
        }
        if (left > 0) {
            throw ExitStatus.NEEDS_ATTENTION.because(
                    (stopped ? "Stopped before the end. " : "Left " + Amounts.count(left, "message") + " in place. ")
                            + reason);
        }
        if (!uncounted) {
            selection.requireIds(changed, limit);
        }
    }

    private void change(AdminClient client, AdminCall call, QueuePages pages) {
        long wanted = selection.atMost(limit);
        // A repeat changes nothing twice, but it could pass a limit.
        Function<AdminCall, JsonNode> send =
                limit == Long.MAX_VALUE || dryRun ? client::postRepeatable : once -> client.post(once, new byte[0]);
        while (pages.hasMore() && changed < wanted) {
            JsonNode page = pages.next(client, selection.queue(client), call.with("limit", wanted - changed), send);
            changed += page.path("changed").asLong();
            left += page.path("left").asLong();
            reason = page.hasNonNull("reason") ? page.path("reason").asString() : reason;
            stopped = page.path("stopped").asBoolean();
            pages.show(changed);
        }
    }

    /** {@code khlong queue move}. */
    @Command(name = "move", description = "Moves ready messages to another queue, each exactly once.")
    static final class Move extends ChangeCommand {
        @Option(
                names = "--to",
                order = 1,
                paramLabel = "QUEUE",
                description = "Where they go (default: each dead letter's source).")
        private @Nullable String to;

        Move() {
            super("move", "Moving", "Moved");
        }

        @Override
        AdminCall complete(AdminCall call, AdminClient client) {
            return call.with("to", to == null ? null : client.nameIn("sqs", to));
        }
    }

    /** {@code khlong queue delete}. */
    @Command(name = "delete", description = "Deletes messages for good, even those in flight. The queue stays.")
    static final class Delete extends ChangeCommand {
        @Option(names = "--all", order = 1, description = "Allow it with no condition, which deletes every message.")
        private boolean all;

        Delete() {
            super("delete", "Deleting", "Deleted");
        }

        @Override
        AdminCall complete(AdminCall call, AdminClient client) {
            if (!all && !selection.hasCondition()) {
                throw ExitStatus.USAGE.because("Say which messages to delete, as with --id or --text, or give --all");
            }
            return call.with("all", all);
        }
    }

    /** {@code khlong queue release}. */
    @Command(
            name = "release",
            description = "Makes messages in flight ready again at once, or with --state delayed, the delayed ones.")
    static final class Release extends ChangeCommand {
        Release() {
            super("release", "Releasing", "Released");
        }

        @Override
        AdminCall complete(AdminCall call, AdminClient client) {
            return call;
        }
    }
}
