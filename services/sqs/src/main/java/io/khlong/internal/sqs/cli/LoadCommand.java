package io.khlong.internal.sqs.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.kit.FileErrors;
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
import io.khlong.internal.sqs.admin.DumpReader;
import io.khlong.internal.sqs.admin.MessageLine;
import io.khlong.internal.sqs.admin.QueueRoutes;
import io.khlong.internal.sqs.queue.LoadMessages;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code khlong queue load}. */
@Command(name = "load", description = "Adds the messages of a dump to a queue, in order. Each gets a new id.")
final class LoadCommand extends ClientCommand {
    private static final int BATCH_BYTES = 512 << 10;

    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue's name, URL or ARN.")
    private String given = "";

    @Parameters(index = "1", paramLabel = "FILE", description = "The dump, or - for standard input.")
    private Path file = Path.of("-");

    @Option(
            names = "--skip",
            order = 1,
            paramLabel = "N",
            converter = CountConverter.class,
            description = "Leave out the first N messages, to go on after a failure.")
    private long skip;

    @Option(names = "--dry-run", order = 2, description = "Check the file, and add nothing.")
    private boolean dryRun;

    @Option(names = "--json", order = 3, description = "Print the result as JSON.")
    private boolean json;

    @Mixin
    private final ProgressFlag progress = new ProgressFlag();

    private final ByteArrayOutputStream batch = new ByteArrayOutputStream();

    /** The line in the file of each message in the batch. */
    private final List<Integer> lines = new ArrayList<>();

    private String queue = "";
    private long loaded;
    private int maxMessageBytes;

    private interface Visitor {
        void visit(JsonNode message, LoadMessages.Entry entry, int line);
    }

    @Override
    protected void run(AdminClient client, Terminal terminal) {
        queue = client.nameIn("sqs", given);
        // An empty batch finds a wrong name or key before a long file is read.
        send(client);
        try (ProgressBar bar = progress.start(terminal)) {
            long checked = 0;
            if (dryRun || (!isStandardInput() && Files.isRegularFile(file))) {
                // A first pass, so that a file with a fault adds nothing.
                bar.begin("Checking");
                checked = read(terminal, bar, (message, entry, line) -> checkSize(entry, line));
            }
            if (!dryRun) {
                bar.begin("Loading");
                load(client, terminal, bar);
            }
            long count = dryRun ? checked : loaded;
            if (json) {
                terminal.printJson(
                        JsonDocuments.newObject().put("loaded", count).put("dryRun", dryRun));
            } else {
                terminal.print((dryRun ? "Would load " : "Loaded ") + Amounts.count(count, "message") + ".");
            }
            if (count == 0 && skip == 0) {
                terminal.note("The dump is empty.");
            }
        }
    }

    private void load(AdminClient client, Terminal terminal, ProgressBar bar) {
        try {
            read(terminal, bar, (message, entry, line) -> {
                batch.writeBytes((JsonDocuments.write(message) + "\n").getBytes(UTF_8));
                lines.add(line);
                if (lines.size() == QueueRoutes.MAX_MESSAGES || batch.size() >= BATCH_BYTES) {
                    send(client);
                }
            });
            send(client);
        } catch (CommandFailure e) {
            String doubt =
                    e.status() == ExitStatus.UNAVAILABLE ? ", and perhaps the next " + Amounts.count(lines.size()) : "";
            throw e.and("Loaded " + Amounts.count(loaded, "message") + " before that" + doubt + "."
                    + (skip + loaded == 0 ? "" : " To go on, give --skip " + (skip + loaded) + "."));
        }
    }

    private void send(AdminClient client) {
        JsonNode reply = QueuePages.naming(
                client, queue, () -> client.post(AdminCall.to("queue/load").with("name", queue), batch.toByteArray()));
        int added = reply.path("loaded").asInt();
        loaded += added;
        maxMessageBytes = reply.path("maxMessageBytes").asInt(Integer.MAX_VALUE);
        if (added < lines.size()) {
            throw faultAt(lines.get(added), reply.path("reason").asString());
        }
        batch.reset();
        lines.clear();
    }

    /** Checks and visits each message after those that are skipped, and returns how many there were. */
    private long read(Terminal terminal, ProgressBar bar, Visitor visitor) {
        try (InputStream in = isStandardInput() ? terminal.in() : Files.newInputStream(file);
                DumpReader reader = new DumpReader(bar.following(in, isStandardInput() ? 0 : Files.size(file)))) {
            long seen = 0;
            try {
                for (JsonNode message = reader.next(); message != null; message = reader.next()) {
                    if (++seen > skip) {
                        visitor.visit(message, MessageLine.read(message, queue, ""), reader.line());
                    }
                }
            } catch (Rejection e) {
                throw faultAt(reader.line(), e.getMessage());
            }
            return Math.max(0, seen - skip);
        } catch (IOException | Rejection e) {
            throw ExitStatus.FAILED.because("Cannot read " + file + ": " + FileErrors.reasonOf(e));
        }
    }

    private void checkSize(LoadMessages.Entry entry, int line) {
        if (entry.deadLetterSource() == null && entry.content().size() > maxMessageBytes) {
            throw faultAt(
                    line,
                    "The message has " + entry.content().size() + " bytes, and the queue's MaximumMessageSize is "
                            + maxMessageBytes + ".");
        }
    }

    private boolean isStandardInput() {
        return file.toString().equals("-");
    }

    private CommandFailure faultAt(int line, String fault) {
        return ExitStatus.FAILED.because(
                (isStandardInput() ? "Standard input" : file) + ", line " + line + ": " + fault);
    }
}
