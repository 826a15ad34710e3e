package io.khlong.internal.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.khlong.internal.plugin.config.UnknownKeyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Model.OptionSpec;

/** Holds the manual's tables of flags and config keys to the code. */
class ConfigurationPageTest {
    private static final Path PAGE = Path.of("../../docs/configuration.md");

    @Test
    void theTablesHaveEveryFlagOnceAndNoOther() throws IOException {
        String page = Files.readString(PAGE);
        String tables = page.substring(page.indexOf("\n## Flags"), page.indexOf("\n## Resources"));
        String firstCells = String.join("\n", found("(?m)^\\| ([^|]+)", tables));

        assertThat(found("`(--[^`]+)`", firstCells))
                .containsExactlyInAnyOrderElementsOf(ServeCommand.create().getCommandSpec().options().stream()
                        .filter(option -> !option.usageHelp() && !option.versionHelp())
                        .map(ConfigurationPageTest::withItsValue)
                        .toList());
    }

    private static String withItsValue(OptionSpec option) {
        return option.longestName() + (option.typeInfo().isBoolean() ? "" : " " + option.paramLabel());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            An item of `accounts`      | accounts: [HERE]
            A queue                    | queues: {name: HERE}
            A topic                    | topics: {name: HERE}
            A subscription             | topics: {name: {subscriptions: [HERE]}}
            A stream                   | streams: {name: HERE}
            A stream's consumer        | streams: {name: {consumers: {name: HERE}}}
            A stream's queue           | streams: {name: {queues: {name: HERE}}}
            A Firehose                 | firehoses: {name: HERE}
            A bucket                   | buckets: {name: HERE}
            A bucket's notification    | buckets: {name: {notifications: [HERE]}}
            A bucket's lifecycle rule  | buckets: {name: {lifecycle: [HERE]}}
            A table                    | tables: {name: HERE}
            A table's index            | tables: {name: {partition-key: id, indexes: {name: HERE}}}
            A trigger                  | triggers: {name: HERE}
            """)
    void eachRowHasTheKeysThatTheFileTakesThere(String row, String yaml, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("khlong.yaml"), yaml.replace("HERE", "{no-such-key: 1}"));
        UnknownKeyException refusal =
                catchThrowableOfType(UnknownKeyException.class, () -> ConfigFile.read(file, Map.of()));
        List<String> cells = found("(?m)^\\| \\[?" + Pattern.quote(row) + "(?:]\\S+)? \\|(.*)", Files.readString(PAGE));

        assertThat(cells).hasSize(1);
        assertThat(found("`([^`]+)`", cells.get(0))).containsExactlyInAnyOrderElementsOf(refusal.knownKeys());
    }

    private static List<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
