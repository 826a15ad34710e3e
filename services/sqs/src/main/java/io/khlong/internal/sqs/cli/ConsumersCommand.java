package io.khlong.internal.sqs.cli;

import io.khlong.internal.plugin.cli.AdminCall;
import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.Amounts;
import io.khlong.internal.plugin.cli.ClientCommand;
import io.khlong.internal.plugin.cli.Terminal;
import io.khlong.internal.plugin.cli.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code khlong queue consumers}. */
@Command(
        name = "consumers",
        description = "Shows who has lately received from a queue, and how many polls are waiting.")
final class ConsumersCommand extends ClientCommand {
    @Parameters(paramLabel = "QUEUE", description = "The queue's name, URL or ARN.")
    private String given = "";

    @Option(names = "--json", description = "Print it as JSON, with whole user agents.")
    private boolean json;

    @Override
    protected void run(AdminClient client, Terminal terminal) {
        String queue = client.nameIn("sqs", given);
        JsonNode reply = QueuePages.naming(
                client, queue, () -> client.get(AdminCall.to("queue/consumers").with("name", queue)));
        if (json) {
            terminal.printJson(reply);
            return;
        }
        terminal.print(
                "Waiting now: " + Amounts.count(reply.path("waitingPolls").asLong(), "poll") + ".");
        try (TextTable table =
                new TextTable(terminal, ">LAST SEEN", ">RECEIVES", ">MESSAGES", "KEY", "ADDRESS", "CLIENT")) {
            for (JsonNode each : reply.path("clients")) {
                table.add(
                        Amounts.duration(reply.path("now").asLong()
                                        - each.path("lastSeenAt").asLong()) + " ago",
                        Amounts.count(each.path("receives").asLong()),
                        Amounts.count(each.path("messages").asLong()),
                        textOf(each, "keyId"),
                        textOf(each, "address"),
                        each.hasNonNull("trigger")
                                ? "trigger " + each.path("trigger").asString()
                                : TextTable.excerpt(each.path("userAgent").asString()));
            }
            if (table.isEmpty()) {
                terminal.print(
                        "No client has asked for messages since the queue was loaded, as far as the server remembers.");
            }
        }
    }

    private static String textOf(JsonNode client, String field) {
        return client.hasNonNull(field) ? client.path(field).asString() : "-";
    }
}
