package io.khlong.internal.sqs.cli;

import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.Amounts;
import io.khlong.internal.plugin.cli.ClientCommand;
import io.khlong.internal.plugin.cli.CountConverter;
import io.khlong.internal.plugin.cli.ProgressBar;
import io.khlong.internal.plugin.cli.ProgressFlag;
import io.khlong.internal.plugin.cli.Terminal;
import io.khlong.internal.plugin.cli.TextTable;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** {@code khlong queue peek}. */
@Command(name = "peek", description = "Shows messages, oldest first, without receiving or hiding any.")
final class PeekCommand extends ClientCommand {
    private static final long USUAL_LIMIT = 20;

    @Mixin
    private final SelectionFlags selection = new SelectionFlags();

    @Option(
            names = "--limit",
            order = 21,
            paramLabel = "N",
            converter = CountConverter.class,
            description = "Show at most this many (default: 20).")
    private long limit = USUAL_LIMIT;

    @Option(names = "--full", order = 22, description = "Show each message whole, with its attributes.")
    private boolean full;

    @Option(names = "--json", order = 23, description = "Print a line of JSON for each message.")
    private boolean json;

    @Mixin
    private final ProgressFlag progress = new ProgressFlag();

    @Override
    protected void run(AdminClient client, Terminal terminal) {
        long found;
        boolean more;
        try (ProgressBar bar = progress.start(terminal);
                TextTable table =
                        new TextTable(terminal, "ID", "STATE", ">AGE", ">RECEIVES", "GROUP", "SOURCE", "BODY")) {
            QueuePages pages = new QueuePages(bar, "Searching");
            found = pages.read(client, selection, limit, message -> {
                if (json) {
                    terminal.printJson(message);
                } else if (full) {
                    printWhole(terminal, message);
                } else {
                    addRow(table, message, client.startedAt());
                }
            });
            more = pages.hasMore() && found == limit;
        }
        selection.requireIds(found, limit);
        if (!json && more) {
            terminal.note("These are the first " + Amounts.count(found) + ". For more, raise --limit.");
        } else if (!json && found == 0) {
            terminal.note(selection.hasCondition() ? "No message matches." : "The queue is empty.");
        }
    }

    private static void addRow(TextTable table, JsonNode message, long now) {
        table.add(
                message.path("id").asString(),
                message.path("state").asString(),
                Amounts.duration(now - message.path("sentAt").asLong()),
                message.path("receiveCount").asString(),
                message.path("groupId").asString("-"),
                message.path("deadLetterSource").asString("-"),
                TextTable.excerpt(message.path("body").asString()));
    }

    /** The body is indented, so that no line of it can pass for a field. */
    private static void printWhole(Terminal terminal, JsonNode message) {
        for (Map.Entry<String, JsonNode> field : message.properties()) {
            JsonNode value = field.getValue();
            switch (field.getKey()) {
                case "sentAt", "hiddenUntil" -> terminal.print(field.getKey() + ": " + Amounts.time(value.asLong()));
                case "attributes" ->
                    value.forEachEntry((name, attribute) -> terminal.print(
                            "attribute " + name + " (" + attribute.path("type").asString() + "): "
                                    + attribute.path("value").asString()));
                case "body" -> {
                    terminal.print("body:");
                    value.asString().lines().forEach(line -> terminal.print("    " + line.replace("\t", "    ")));
                }
                default -> terminal.print(field.getKey() + ": " + value.asString());
            }
        }
        terminal.print("");
    }
}
