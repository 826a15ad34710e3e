package io.khlong.internal.kinesis.cli;

import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.Amounts;
import io.khlong.internal.plugin.cli.ClientCommand;
import io.khlong.internal.plugin.cli.CommandGroup;
import io.khlong.internal.plugin.cli.CountConverter;
import io.khlong.internal.plugin.cli.ExitStatus;
import io.khlong.internal.plugin.cli.Moment;
import io.khlong.internal.plugin.cli.Terminal;
import io.khlong.internal.plugin.cli.TextTable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code khlong stream}. */
@Command(
        name = "stream",
        description = "Reads the data streams of a running server.",
        subcommands = {StreamCommand.Tail.class, StreamConsumersCommand.class})
public final class StreamCommand extends CommandGroup {
    static String shardOf(JsonNode row) {
        return row.path("shardId").asString().replaceFirst("^shardId-0*(?=\\d)", "");
    }

    /** {@code khlong stream tail}. */
    @Command(name = "tail", description = "Prints the records of all shards as they arrive, through splits and merges.")
    static final class Tail extends ClientCommand {
        private static final int SHOWN_CHARACTERS = 1_000;
        private static final Duration POLL_PAUSE = Duration.ofMillis(250);

        @Parameters(paramLabel = "STREAM", description = "The stream's name or ARN.")
        private String stream = "";

        @Option(
                names = "--since",
                order = 1,
                paramLabel = "AGE",
                converter = Moment.Converter.class,
                description = "Start at an age such as 15m, or a time such as 2030-01-31T09:00Z (default: the end).")
        private @Nullable Moment since;

        @Option(names = "--no-follow", order = 2, description = "Stop at the newest record.")
        private boolean noFollow;

        @Option(
                names = "--limit",
                order = 3,
                paramLabel = "N",
                converter = CountConverter.class,
                description = "Stop after this many records.")
        private long limit = Long.MAX_VALUE;

        @Option(
                names = "--json",
                order = 4,
                description = "Print a line of JSON for each record, with all of its data.")
        private boolean json;

        @Override
        protected void run(AdminClient client, Terminal terminal) {
            if (noFollow && since == null) {
                throw ExitStatus.USAGE.because("--no-follow needs --since, or there would be nothing to print");
            }
            String name = client.nameIn("kinesis", stream);
            StreamTail tail =
                    new StreamTail(client, name, since == null ? null : since.epochMillis(client.startedAt()));
            if (since == null) {
                terminal.note("Waiting for new records in " + name + ". For earlier ones, give --since.");
            }
            try (TextTable table = new TextTable(terminal, "ARRIVED", ">SHARD", "KEY", "DATA")) {
                for (long left = limit; left > 0; ) {
                    JsonNode record = tail.next();
                    if (record == null && noFollow) {
                        return;
                    } else if (record == null) {
                        table.flush();
                        AdminClient.pause(POLL_PAUSE);
                        tail.lookForMore();
                    } else if (json) {
                        left--;
                        terminal.printJson(record);
                    } else {
                        left--;
                        addRow(table, record);
                    }
                }
            }
        }

        private static void addRow(TextTable table, JsonNode record) {
            JsonNode data = record.path("data");
            table.add(
                    Amounts.time(record.path("arrivedAt").asLong()),
                    shardOf(record),
                    record.hasNonNull("partitionKey")
                            ? record.path("partitionKey").asString()
                            : "-",
                    (data.path("binary").asBoolean() ? "(base64) " : "")
                            + TextTable.excerpt(data.path("text").asString(), SHOWN_CHARACTERS));
        }
    }
}
