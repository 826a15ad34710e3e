package io.khlong.internal.sqs.cli;

import io.khlong.internal.plugin.cli.CommandGroup;
import picocli.CommandLine.Command;

/** {@code khlong queue}. */
@Command(
        name = "queue",
        description = "Looks into the queues of a running server, and moves their messages.",
        subcommands = {
            ListQueuesCommand.class,
            ConsumersCommand.class,
            PeekCommand.class,
            DumpCommand.class,
            LoadCommand.class,
            ChangeCommand.Move.class,
            ChangeCommand.Delete.class,
            ChangeCommand.Release.class
        })
public final class QueueCommand extends CommandGroup {}
