package io.khlong.internal.server.cli;

import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.server.Reloader;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.ParameterException;

/** Works a server's settings out again: from the arguments and variables of its start, and its files as they are now. */
record Rereading(List<String> arguments, SettingSources atStart) implements Supplier<Reloader.Reread> {
    private static final Set<String> RELOADED = Set.of(
            "access-keys",
            "key-policy",
            "tls-cert",
            "tls-key",
            "table-schema",
            "account-storage-limit",
            "account-request-limit");

    @Override
    public Reloader.Reread get() {
        SettingSources now = atStart.unread();
        try {
            ServeCommand serve = (ServeCommand) KhlongCommand.commandOf(arguments, KhlongCommand.parse(arguments), now);
            return new Reloader.Reread(serve.toOptions(), needsRestart(atStart.settings(), now.settings()));
        } catch (ParameterException e) {
            throw new StartException(KhlongCommand.explain(e, now), e);
        }
    }

    private static List<String> needsRestart(List<FlagValue> before, List<FlagValue> after) {
        return Stream.concat(before.stream(), after.stream())
                .map(FlagValue::name)
                .distinct()
                .filter(name ->
                        !RELOADED.contains(name) && !valuesOf(name, before).equals(valuesOf(name, after)))
                .sorted()
                .toList();
    }

    private static List<String> valuesOf(String name, List<FlagValue> settings) {
        return settings.stream()
                .filter(setting -> setting.name().equals(name))
                .map(FlagValue::value)
                .toList();
    }
}
