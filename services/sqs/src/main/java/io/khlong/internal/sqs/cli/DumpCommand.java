package io.khlong.internal.sqs.cli;

import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.Amounts;
import io.khlong.internal.plugin.cli.ClientCommand;
import io.khlong.internal.plugin.cli.CountConverter;
import io.khlong.internal.plugin.cli.ProgressBar;
import io.khlong.internal.plugin.cli.ProgressFlag;
import io.khlong.internal.plugin.cli.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code khlong queue dump}. */
@Command(
        name = "dump",
        description = "Writes messages to standard output as JSON lines, for load to read. It changes nothing.")
final class DumpCommand extends ClientCommand {
    @Mixin
    private final SelectionFlags selection = new SelectionFlags();

    @Option(
            names = "--limit",
            order = 21,
            paramLabel = "N",
            converter = CountConverter.class,
            description = "Write at most this many.")
    private long limit = Long.MAX_VALUE;

    @Option(names = "--json", order = 22, description = "A dump is JSON with or without this.")
    boolean json;

    @Mixin
    private final ProgressFlag progress = new ProgressFlag();

    @Override
    protected void run(AdminClient client, Terminal terminal) {
        try (ProgressBar bar = progress.start(terminal)) {
            long found = new QueuePages(bar, "Dumping").read(client, selection, limit, terminal::printJson);
            terminal.flush();
            selection.requireIds(found, limit);
            terminal.note("Dumped " + Amounts.count(found, "message") + ".");
        }
    }
}
