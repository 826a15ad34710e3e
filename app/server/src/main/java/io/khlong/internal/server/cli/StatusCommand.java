package io.khlong.internal.server.cli;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.plugin.cli.AdminCall;
import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.Amounts;
import io.khlong.internal.plugin.cli.ClientCommand;
import io.khlong.internal.plugin.cli.ExitStatus;
import io.khlong.internal.plugin.cli.Terminal;
import io.khlong.internal.plugin.cli.TextTable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code khlong status}. */
@Command(name = "status", description = "Says how a running server is, and what an account has on it.")
final class StatusCommand extends ClientCommand {
    private static final int MAX_TROUBLES = 100;
    private static final int MAX_SCOPES_SHOWN = 10;

    @Option(names = "--json", description = "Print it as JSON.")
    private boolean json;

    private final ObjectNode report = JsonDocuments.newObject();
    private long troubled;

    @Override
    protected void run(AdminClient client, Terminal terminal) {
        JsonNode status = client.get(AdminCall.to("status"));
        report.put("version", client.version()).put("account", client.account()).put("region", client.region());
        Stream.of("ready", "nodes", "disk", "storage", "numbers", "scopes")
                .forEach(field -> report.set(field, status.path(field)));
        report.putObject("totals");
        report.putArray("troubles");
        status.path("kinds").forEach(kind -> addUp(client, kind));
        if (json) {
            terminal.printJson(report);
        } else {
            printServer(client, terminal);
            printResources(client, terminal, status.path("kinds"));
        }
        if (!status.path("ready").asBoolean()) {
            throw ExitStatus.UNAVAILABLE.because("The server is not ready");
        }
        if (status.path("disk").path("low").asBoolean(false)) {
            throw ExitStatus.NEEDS_ATTENTION.because("The disk is nearly full, so new data is refused");
        }
        JsonNode storage = status.path("storage");
        if (storage.isObject()
                && storage.path("usedBytes").asLong()
                        >= storage.path("limitBytes").asLong()) {
            throw ExitStatus.NEEDS_ATTENTION.because("The account is at its storage limit, so new data is refused");
        }
        if (troubled > 0) {
            throw ExitStatus.NEEDS_ATTENTION.because("Something is wrong with " + Amounts.count(troubled, "resource"));
        }
        for (Map.Entry<String, JsonNode> number : status.path("numbers").properties()) {
            if (number.getValue().asLong() > 0) {
                throw ExitStatus.NEEDS_ATTENTION.because("The account has " + words(number.getKey()));
            }
        }
    }

    /** Sums the levels of a kind's resources, and takes the highest of their ages. */
    private void addUp(AdminClient client, JsonNode kind) {
        String name = kind.path("name").asString();
        ObjectNode totals = report.withObjectProperty("totals").putObject(name).put("count", 0);
        client.forEach(AdminCall.to("resources").with("kind", name), "resources", resource -> {
            JsonNode numbers = resource.path("numbers");
            totals.put("count", totals.path("count").asLong() + 1);
            keys(kind, "levels")
                    .forEach(key -> totals.put(
                            key, totals.path(key).asLong(0) + numbers.path(key).asLong(0)));
            keys(kind, "ages")
                    .filter(numbers::has)
                    .forEach(key -> totals.put(
                            key,
                            Math.max(
                                    totals.path(key).asLong(0),
                                    numbers.path(key).asLong())));
            if (resource.hasNonNull("trouble") && troubled++ < MAX_TROUBLES) {
                report.withArrayProperty("troubles")
                        .addObject()
                        .put("kind", name)
                        .put("name", resource.path("name").asString())
                        .put("trouble", resource.path("trouble").asString());
            }
        });
    }

    private static Stream<String> keys(JsonNode kind, String group) {
        return kind.path(group).valueStream().map(JsonNode::asString);
    }

    private void printServer(AdminClient client, Terminal terminal) {
        terminal.print("Khlong " + client.version() + " at " + client.endpoint() + " is "
                + (report.path("ready").asBoolean() ? "ready" : "not ready") + ", on "
                + Amounts.count(report.path("nodes").asLong(), "node") + ".");
        JsonNode disk = report.path("disk");
        if (disk.isObject()) {
            terminal.print("It stores " + Amounts.bytes(disk.path("usedBytes").asLong()) + ", and has "
                    + Amounts.bytes(disk.path("freeBytes").asLong()) + " free.");
        }
    }

    private void printResources(AdminClient client, Terminal terminal, JsonNode kinds) {
        terminal.print("");
        terminal.print("Account " + client.account() + ", region " + client.region() + ":");
        try (TextTable table = new TextTable(terminal, "KIND", ">COUNT", "NOW")) {
            for (JsonNode kind : kinds) {
                JsonNode totals = report.path("totals").path(kind.path("name").asString());
                Stream<String> levels = keys(kind, "levels")
                        .filter(totals::has)
                        .map(key -> key.equals("bytes")
                                ? "size " + Amounts.bytes(totals.path(key).asLong())
                                : words(key) + " "
                                        + Amounts.count(totals.path(key).asLong()));
                Stream<String> ages = keys(kind, "ages")
                        .filter(totals::has)
                        .map(key -> words(key) + " "
                                + Amounts.duration(totals.path(key).asLong()));
                table.add(
                        kind.path("name").asString(),
                        Amounts.count(totals.path("count").asLong()),
                        Stream.concat(levels, ages).collect(Collectors.joining(", ")));
            }
        }
        JsonNode storage = report.path("storage");
        if (storage.isObject()) {
            terminal.print("In all regions it stores "
                    + Amounts.bytes(storage.path("usedBytes").asLong()) + " of "
                    + Amounts.bytes(storage.path("limitBytes").asLong()) + ".");
        }
        report.path("numbers")
                .forEachEntry((key, number) ->
                        terminal.print("It has " + Amounts.count(number.asLong()) + " " + words(key) + "."));
        List<String> others = report.path("scopes")
                .valueStream()
                .map(scope -> scope.path("account").asString() + " in "
                        + scope.path("region").asString())
                .filter(scope -> !scope.equals(client.account() + " in " + client.region()))
                .toList();
        if (!others.isEmpty()) {
            terminal.print("");
            terminal.print(
                    "Also in use: " + others.stream().limit(MAX_SCOPES_SHOWN).collect(Collectors.joining(", "))
                            + (others.size() > MAX_SCOPES_SHOWN ? " and more." : "."));
        }
        if (troubled > 0) {
            terminal.print("");
            try (TextTable table = new TextTable(terminal, "KIND", "NAME", "TROUBLE")) {
                report.path("troubles")
                        .forEach(each -> table.add(
                                each.path("kind").asString(),
                                each.path("name").asString(),
                                each.path("trouble").asString()));
            }
        }
    }

    private static String words(String key) {
        return key.replaceAll("(?=[A-Z])|_", " ").toLowerCase(Locale.ROOT);
    }
}
