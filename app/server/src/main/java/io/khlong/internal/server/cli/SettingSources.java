package io.khlong.internal.server.cli;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.plugin.config.ConfigNode;
import io.khlong.internal.plugin.config.Spelling;
import io.khlong.internal.plugin.config.StartException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/**
 * Finds values for the flags that the command line left out: in variables, where {@code --public-url} is
 * {@code KHLONG_PUBLIC_URL}, and failing that in the config file.
 */
final class SettingSources {
    private static final String CONFIG = "config";

    private final Map<String, String> variables;
    private final Map<String, OptionSpec> options = new TreeMap<>();
    private final List<FlagValue> settings = new ArrayList<>();
    private ConfigFile file = ConfigFile.NONE;

    SettingSources(Map<String, String> variables) {
        this.variables = variables;
    }

    /** More arguments, to follow those that were parsed. */
    List<String> argumentsAfter(ParseResult given) {
        CommandSpec command = given.commandSpec();
        // The other commands take what concerns them from a server's settings.
        CommandSpec serve = command.userObject() instanceof ServeCommand
                ? command
                : ServeCommand.create().getCommandSpec();
        serve.options().stream()
                .filter(option -> !option.usageHelp() && !option.versionHelp())
                .forEach(option -> options.put(nameOf(option), option));
        refuseMisspeltVariables();
        Set<String> taken =
                given.matchedOptions().stream().map(SettingSources::nameOf).collect(Collectors.toSet());
        for (String name : options.keySet()) {
            String value = variables.getOrDefault(variableOf(name), "");
            if (!value.isEmpty() && !isServiceLink(name, value) && taken.add(name)) {
                settings.add(new FlagValue(name, value, variableOf(name)));
            }
        }
        String config = given.matchedOptionValue(CONFIG, variables.getOrDefault(variableOf(CONFIG), ""));
        if (!config.isEmpty()) {
            file = ConfigFile.read(pathOf(config), fileKeys());
            file.settings().stream()
                    .filter(setting -> !taken.contains(setting.name()))
                    .forEach(settings::add);
        }
        return settings.stream()
                .filter(setting -> command.findOption(setting.name()) != null)
                .map(this::asArgument)
                .toList();
    }

    /** For a service named khlong, Kubernetes gives every pod {@code KHLONG_PORT=tcp://ADDRESS:PORT}. */
    private static boolean isServiceLink(String name, String value) {
        return name.equals("port") && value.startsWith("tcp://");
    }

    private static Path pathOf(String config) {
        try {
            return Path.of(config);
        } catch (InvalidPathException e) {
            // As for a name beyond ASCII where no locale is set.
            throw new StartException("Cannot read the config file " + config + ": " + e.getReason(), e);
        }
    }

    /** The same sources, before they have been read. */
    SettingSources unread() {
        return new SettingSources(variables);
    }

    /** What they added to the arguments. */
    List<FlagValue> settings() {
        return settings;
    }

    /** Empty until the arguments have been worked out. */
    ConfigFile file() {
        return file;
    }

    /** Where a flag's value came from, unless that was the command line. */
    @Nullable
    String originOf(@Nullable ArgSpec argument, @Nullable String value) {
        return settings.stream()
                .filter(setting ->
                        argument instanceof OptionSpec option && setting.name().equals(nameOf(option)))
                .min(Comparator.comparing(
                        setting -> value == null || !setting.value().endsWith(value)))
                .map(FlagValue::origin)
                .orElse(null);
    }

    /** Other {@code KHLONG_} variables are left alone: scripts and container platforms set their own. */
    private void refuseMisspeltVariables() {
        List<String> known =
                options.keySet().stream().map(SettingSources::variableOf).toList();
        for (String variable : variables.keySet()) {
            for (String meant :
                    variable.startsWith("KHLONG_") && !known.contains(variable) ? known : List.<String>of()) {
                if (Spelling.isSlipFor(variable, meant)) {
                    throw new StartException(variable + " is not a setting; the nearest is " + meant);
                }
            }
        }
    }

    private Map<String, ConfigFile.Form> fileKeys() {
        Map<String, ConfigFile.Form> keys = new TreeMap<>();
        options.forEach((name, option) -> {
            ConfigFile.Form plural = option.typeInfo().isMap() ? ConfigFile.Form.MAPPING : ConfigFile.Form.LIST;
            keys.put(name, option.isMultiValue() ? plural : ConfigFile.Form.SINGLE);
        });
        keys.remove(CONFIG);
        return keys;
    }

    private String asArgument(FlagValue setting) {
        boolean isSwitch =
                requireNonNull(options.get(setting.name())).typeInfo().isBoolean();
        String value = setting.value();
        Boolean on = isSwitch ? ConfigNode.switchIn(value) : null;
        return "--" + setting.name() + "=" + (on == null ? value : on);
    }

    private static String nameOf(OptionSpec option) {
        return option.longestName().substring("--".length());
    }

    private static String variableOf(String name) {
        return "KHLONG_" + name.replace('-', '_').toUpperCase(Locale.ROOT);
    }
}
