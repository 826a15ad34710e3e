package io.khlong.internal.sqs.cli;

import io.khlong.internal.plugin.cli.AdminCall;
import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.Amounts;
import io.khlong.internal.plugin.cli.CommandFailure;
import io.khlong.internal.plugin.cli.ProgressBar;
import io.khlong.internal.sqs.admin.QueueRoutes;
import io.khlong.internal.sqs.message.SqsError;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Follows the pages of one pass through a queue, and shows how far it has come. */
final class QueuePages {
    private final ProgressBar progress;
    private @Nullable String from;
    private boolean ended;
    private long examined;
    private long depth;

    QueuePages(ProgressBar progress, String activity) {
        this.progress = progress;
        progress.begin(activity);
    }

    /** Visits up to {@code limit} selected messages, and returns how many there were. */
    long read(AdminClient client, SelectionFlags selection, long limit, Consumer<JsonNode> visitor) {
        AdminCall call = selection.call(client, "queue/messages");
        long wanted = selection.atMost(limit);
        long found = 0;
        while (hasMore() && found < wanted) {
            JsonNode page = next(
                    client,
                    selection.queue(client),
                    call.with("limit", Math.min(wanted - found, QueueRoutes.MAX_MESSAGES)),
                    client::get);
            page.path("messages").forEach(visitor);
            found += page.path("messages").size();
            show(found);
        }
        return found;
    }

    /** Fixes the pass's end with a dry run, so that a repeat of its first request does not take in newer messages. */
    void bound(AdminClient client, String queue, AdminCall dryRun) {
        JsonNode page = naming(client, queue, () -> client.postRepeatable(dryRun.with("limit", 1)));
        depth = page.path("depth").asLong();
        from = page.path("start").asString();
    }

    boolean hasMore() {
        return !ended;
    }

    JsonNode next(AdminClient client, String queue, AdminCall call, Function<AdminCall, JsonNode> send) {
        JsonNode page = naming(client, queue, () -> send.apply(call.with("from", from)));
        depth = from == null ? page.path("depth").asLong() : depth;
        examined += page.path("examined").asLong();
        from = AdminClient.nextOf(page);
        ended = from == null;
        return page;
    }

    void show(long messages) {
        progress.update(examined, depth, () -> Amounts.count(messages, "message"));
    }

    /** A queue that seems to be missing is often in another region, so the failure says where it was looked for. */
    static JsonNode naming(AdminClient client, String queue, Supplier<JsonNode> call) {
        try {
            return call.get();
        } catch (CommandFailure e) {
            throw SqsError.noSuchQueue().getMessage().equals(e.getMessage())
                    ? e.status().because("There is no queue '" + queue + "' " + client.place())
                    : e;
        }
    }
}
