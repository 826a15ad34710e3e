package io.khlong.internal.sqs.cli;

import io.khlong.internal.plugin.cli.AdminCall;
import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.Amounts;
import io.khlong.internal.plugin.cli.ClientCommand;
import io.khlong.internal.plugin.cli.Terminal;
import io.khlong.internal.plugin.cli.TextTable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code khlong queue list}. */
@Command(name = "list", description = "Lists the queues, with their depths.")
final class ListQueuesCommand extends ClientCommand {
    @Parameters(paramLabel = "PREFIX", arity = "0..1", description = "Only the names that start with this.")
    private @Nullable String prefix;

    @Option(names = "--json", description = "Print a line of JSON for each queue.")
    private boolean json;

    @Override
    protected void run(AdminClient client, Terminal terminal) {
        AdminCall call = AdminCall.to("resources").with("kind", "queue").with("prefix", prefix);
        try (TextTable table = new TextTable(
                terminal,
                "NAME",
                ">READY",
                ">IN FLIGHT",
                ">DELAYED",
                ">OLDEST",
                ">SIZE",
                ">POLLS",
                ">CLIENTS",
                "NOTE")) {
            client.forEach(call, "resources", json ? terminal::printJson : queue -> addRow(table, queue));
            if (!json && table.isEmpty()) {
                terminal.note("There are no " + (prefix == null ? "" : "such ") + "queues " + client.place() + ".");
            }
        }
    }

    private static void addRow(TextTable table, JsonNode queue) {
        JsonNode numbers = queue.path("numbers");
        Function<String, String> count =
                key -> numbers.has(key) ? Amounts.count(numbers.path(key).asLong()) : "?";
        boolean empty = Stream.of("ready", "inFlight", "delayed")
                .allMatch(key -> numbers.path(key).asLong(0) == 0);
        table.add(
                queue.path("name").asString(),
                count.apply("ready"),
                count.apply("inFlight"),
                count.apply("delayed"),
                empty ? "-" : Amounts.duration(numbers.path("oldestAge").asLong()),
                numbers.has("bytes") ? Amounts.bytes(numbers.path("bytes").asLong()) : "?",
                count.apply("waitingPolls"),
                count.apply("clients"),
                queue.hasNonNull("trouble") ? queue.path("trouble").asString() : "");
    }
}
