package io.khlong.internal.kinesis.cli;

import io.khlong.internal.plugin.cli.AdminCall;
import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.Amounts;
import io.khlong.internal.plugin.cli.ClientCommand;
import io.khlong.internal.plugin.cli.Terminal;
import io.khlong.internal.plugin.cli.TextTable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code khlong stream consumers}. */
@Command(name = "consumers", description = "Shows who reads each shard, and how far they are behind.")
final class StreamConsumersCommand extends ClientCommand {
    @Parameters(paramLabel = "STREAM", description = "The stream's name or ARN.")
    private String stream = "";

    @Option(names = "--json", description = "Print a line of JSON for each reader of each shard.")
    private boolean json;

    @Override
    protected void run(AdminClient client, Terminal terminal) {
        String name = client.nameIn("kinesis", stream);
        try (TextTable table =
                new TextTable(terminal, ">SHARD", ">BEHIND", ">OLDEST", ">LAST READ", "TYPE", "READER")) {
            client.forEach(
                    AdminCall.to("stream/consumers").with("name", name),
                    "readers",
                    json ? terminal::printJson : reader -> addRow(table, reader, client.startedAt()));
            if (!json && table.isEmpty()) {
                terminal.note("Nobody has lately read from " + name + ".");
            }
        }
    }

    private static void addRow(TextTable table, JsonNode reader, long now) {
        long behind = reader.path("records").asLong();
        table.add(
                StreamCommand.shardOf(reader),
                Amounts.count(behind),
                behind == 0 ? "-" : Amounts.duration(reader.path("age").asLong()),
                reader.hasNonNull("lastReadAt")
                        ? Amounts.duration(now - reader.path("lastReadAt").asLong()) + " ago"
                        : "-",
                reader.path("type").asString(),
                Stream.of("name", "lane", "keyId", "address", "userAgent")
                        .filter(reader::hasNonNull)
                        .map(field -> (field.equals("lane") ? "lane " : "")
                                + TextTable.excerpt(reader.path(field).asString()))
                        .collect(Collectors.joining(" ")));
    }
}
