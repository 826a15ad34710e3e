package io.khlong.internal.sns.cli;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.plugin.cli.AdminCall;
import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.Amounts;
import io.khlong.internal.plugin.cli.ClientCommand;
import io.khlong.internal.plugin.cli.CommandFailure;
import io.khlong.internal.plugin.cli.CommandGroup;
import io.khlong.internal.plugin.cli.CountConverter;
import io.khlong.internal.plugin.cli.ExitStatus;
import io.khlong.internal.plugin.cli.ProgressBar;
import io.khlong.internal.plugin.cli.ProgressFlag;
import io.khlong.internal.plugin.cli.Terminal;
import io.khlong.internal.plugin.cli.TextTable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code khlong topic}. */
@Command(
        name = "topic",
        description = "Shows what the topics of a running server could not deliver, and sends it again.",
        subcommands = {TopicCommand.ListUndelivered.class, TopicCommand.Resend.class})
public final class TopicCommand extends CommandGroup {
    private static final String ROUTE = "/_khlong/sns/undelivered";

    /** What both commands take. */
    abstract static class OnUndelivered extends ClientCommand {
        @Parameters(
                paramLabel = "TOPIC",
                arity = "0..1",
                description = "The topic's name or ARN. It need not exist any more.")
        @Nullable
        String topic;

        @Option(
                names = "--subscription",
                order = 1,
                paramLabel = "ARN",
                description = "Only those for this subscription.")
        @Nullable
        String subscription;

        @Option(names = "--id", order = 2, paramLabel = "ID", description = "Only the message with this id.")
        @Nullable
        String id;

        @Option(names = "--json", order = 9, description = "Print JSON.")
        boolean json;

        @Mixin
        final ProgressFlag progress = new ProgressFlag();

        /** The position at which the first page ended, from which progress counts. */
        private long start = -1;

        AdminCall call(AdminClient client, String path) {
            return new AdminCall(path, "")
                    .with(
                            "topicArn",
                            topic == null
                                    ? null
                                    : new Arn("sns", client.region(), client.account(), client.nameIn("sns", topic)))
                    .with("subscriptionArn", subscription)
                    .with("messageId", id);
        }

        /** Visits up to {@code limit} messages, and returns how many there were. */
        long list(AdminClient client, ProgressBar bar, long limit, Consumer<JsonNode> visitor) {
            AdminCall call = call(client, ROUTE);
            long found = 0;
            for (AdminCall next = call; next != null && found < limit; ) {
                JsonNode page = client.get(next);
                for (JsonNode message : page.path("messages")) {
                    if (found < limit) {
                        found++;
                        visitor.accept(message);
                    }
                }
                next = after(page, call, bar, found);
            }
            return found;
        }

        /** The call for the page after this one, if there is one. */
        @Nullable
        AdminCall after(JsonNode page, AdminCall call, ProgressBar bar, long messages) {
            if (!page.hasNonNull("next")) {
                return null;
            }
            long next = page.path("next").asLong();
            long end = page.path("end").asLong();
            start = start < 0 ? next : start;
            bar.update(next - start, end - start, () -> Amounts.count(messages, "message"));
            return call.with("from", next).with("end", end);
        }

        void requireId(long found) {
            if (id != null && found == 0) {
                throw ExitStatus.NOT_FOUND.because("No selected undelivered message has the id " + id);
            }
        }
    }

    /** {@code khlong topic undelivered}. */
    @Command(
            name = "undelivered",
            description = "Lists the messages that were given up, oldest first: of one topic, or of all.")
    static final class ListUndelivered extends OnUndelivered {
        @Option(
                names = "--limit",
                order = 3,
                paramLabel = "N",
                converter = CountConverter.class,
                description = "Show at most this many (default: 20, or all with --json).")
        private @Nullable Long limit;

        @Override
        protected void run(AdminClient client, Terminal terminal) {
            long wanted = requireNonNullElse(limit, json ? Long.MAX_VALUE : 20);
            long found;
            try (ProgressBar bar = progress.start(terminal);
                    TextTable table = new TextTable(
                            terminal, "ID", "GIVEN UP", "TOPIC", "SUBSCRIPTION", "REASON", "DETAIL", "MESSAGE")) {
                bar.begin("Searching");
                found = list(client, bar, wanted, json ? terminal::printJson : message -> addRow(table, message));
            }
            requireId(found);
            if (!json && found == wanted) {
                terminal.note("These are the first " + Amounts.count(found) + ". For more, raise --limit.");
            } else if (!json && found == 0) {
                terminal.note("No such message is undelivered " + client.place() + ".");
            }
        }

        private static void addRow(TextTable table, JsonNode message) {
            Arn topic = Arn.parse(message.path("topicArn").asString(""));
            table.add(
                    message.path("messageId").asString(),
                    message.path("timestamp").asString(),
                    topic == null ? "(to " + message.path("to").asString() + ")" : topic.resource(),
                    message.path("subscriptionArn").asString("-").replaceFirst(".*:", ""),
                    message.path("reason").asString(),
                    TextTable.excerpt(message.path("detail").asString()),
                    TextTable.excerpt(message.path("message").asString()));
        }
    }

    /** {@code khlong topic resend}. */
    @Command(name = "resend", description = "Sends undelivered messages to their subscriptions again.")
    static final class Resend extends OnUndelivered {

        @Option(
                names = "--all",
                order = 3,
                description = "Allow it with no topic, subscription or id, which resends those of every topic.")
        private boolean all;

        @Option(names = "--dry-run", order = 4, description = "Count the messages, and send none.")
        private boolean dryRun;

        private long sent;
        private long kept;
        private @Nullable String reason;

        @Override
        protected void run(AdminClient client, Terminal terminal) {
            if (!all && topic == null && subscription == null && id == null) {
                throw ExitStatus.USAGE.because("Name a topic, --subscription or --id, or give --all");
            }
            try (ProgressBar bar = progress.start(terminal)) {
                bar.begin(dryRun ? "Counting" : "Resending");
                if (dryRun) {
                    sent = list(client, bar, Long.MAX_VALUE, message -> {});
                } else {
                    resend(client, bar);
                }
            }
            if (json) {
                terminal.printJson(JsonDocuments.newObject()
                        .put("sent", sent)
                        .put("kept", kept)
                        .put("reason", reason)
                        .put("dryRun", dryRun));
            } else {
                terminal.print((dryRun ? "Would resend " : "Resent ") + Amounts.count(sent, "message") + ".");
            }
            if (!json && !dryRun && sent > 0) {
                terminal.flush();
                terminal.note("Any that fail again will be back in khlong topic undelivered.");
            }
            if (kept > 0) {
                throw ExitStatus.NEEDS_ATTENTION.because(
                        "Kept " + Amounts.count(kept, "message") + " that could not be sent. " + reason);
            }
            requireId(sent);
        }

        /** A page whose reply is lost is not repeated, since that could send its messages twice. */
        private void resend(AdminClient client, ProgressBar bar) {
            AdminCall call = call(client, ROUTE + "/redrive").with("paged", true);
            try {
                for (AdminCall next = call; next != null; ) {
                    JsonNode page = client.post(next, new byte[0]);
                    sent += page.path("sent").asLong();
                    kept += page.path("kept").asLong();
                    reason = page.hasNonNull("reason") ? page.path("reason").asString() : reason;
                    next = after(page, call, bar, sent);
                }
            } catch (CommandFailure e) {
                throw sent == 0 ? e : e.and("Resent at least " + Amounts.count(sent, "message") + " before that.");
            }
        }
    }
}
