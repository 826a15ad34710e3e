package io.khlong.internal.sqs.cli;

import io.khlong.internal.plugin.cli.AdminCall;
import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.ExitStatus;
import io.khlong.internal.plugin.cli.Moment;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The queue that a command is for, and which of its messages. A message must meet every condition. */
final class SelectionFlags {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue's name, URL or ARN.")
    private String queue = "";

    @Option(names = "--id", order = 11, paramLabel = "ID", description = "Only the message with this id. Repeatable.")
    private List<String> ids = new ArrayList<>();

    @Option(
            names = "--text",
            order = 12,
            paramLabel = "TEXT",
            description = "Only those with this text in the body, an attribute, the group or the id.")
    private @Nullable String text;

    @Option(
            names = "--attribute",
            order = 13,
            paramLabel = "NAME[=VALUE]",
            description = "Only those with this attribute. Repeatable.")
    private List<String> attributes = new ArrayList<>();

    @Option(names = "--group", order = 14, paramLabel = "ID", description = "Only those of this message group.")
    private @Nullable String group;

    @Option(names = "--source", order = 15, paramLabel = "QUEUE", description = "Only the dead letters of this queue.")
    private @Nullable String source;

    @Option(
            names = "--older-than",
            order = 16,
            paramLabel = "AGE",
            converter = Moment.Converter.class,
            description = "Only those sent before this: an age such as 2h, or a time such as 2030-01-31T09:00Z.")
    private @Nullable Moment olderThan;

    @Option(
            names = "--newer-than",
            order = 17,
            paramLabel = "AGE",
            converter = Moment.Converter.class,
            description = "Only those sent since then.")
    private @Nullable Moment newerThan;

    @Option(
            names = "--state",
            order = 18,
            paramLabel = "STATE",
            completionCandidates = States.class,
            description = "Only those that are ready, inFlight or delayed. Repeatable.")
    private List<String> states = new ArrayList<>();

    /** For the shell's completion. */
    static final class States implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return List.of("ready", "inFlight", "delayed").iterator();
        }
    }

    String queue(AdminClient client) {
        return client.nameIn("sqs", queue);
    }

    boolean hasCondition() {
        return Stream.of(text, group, source, olderThan, newerThan).anyMatch(Objects::nonNull)
                || !(ids.isEmpty() && attributes.isEmpty() && states.isEmpty());
    }

    AdminCall call(AdminClient client, String route) {
        return AdminCall.to(route)
                .with("name", queue(client))
                .withEach("id", split(ids))
                .with("search", text)
                .withEach("attribute", attributes)
                .with("group", group)
                .with("source", source == null ? null : client.nameIn("sqs", source))
                .with("sentBefore", olderThan == null ? null : olderThan.epochMillis(client.startedAt()))
                .with("sentSince", newerThan == null ? null : newerThan.epochMillis(client.startedAt()))
                .withEach("state", split(states));
    }

    /** Picocli would drop empty items, and a list of nothing else would then select every message. */
    private static List<String> split(List<String> lists) {
        return lists.stream().flatMap(list -> Stream.of(list.split(",", -1))).toList();
    }

    /** No more messages than this can be selected, so a scan that has found them need not go on. */
    long atMost(long limit) {
        return ids.isEmpty() ? limit : Math.min(limit, distinctIds());
    }

    /** Fails if the command came to the end of the queue without finding every id. */
    void requireIds(long found, long limit) {
        if (!ids.isEmpty() && found < atMost(limit)) {
            throw ExitStatus.NOT_FOUND.because(
                    distinctIds() == 1
                            ? "No selected message has the id " + ids.get(0)
                            : "Only " + found + " of the " + distinctIds() + " ids were found");
        }
    }

    private long distinctIds() {
        return split(ids).stream()
                .map(id -> id.toLowerCase(Locale.ROOT))
                .distinct()
                .count();
    }
}
