package io.khlong.internal.server.cli;

import io.khlong.internal.plugin.config.ConfigNode;
import io.khlong.internal.plugin.config.ForeignConfig;
import io.khlong.internal.plugin.config.JsonForm;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.server.config.Resources;
import io.khlong.internal.server.config.YamlFile;
import io.khlong.internal.server.plugins.Plugins;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The file of {@code --config}: settings, whose keys are the flags, and resources. A setting's value is taken as text,
 * so quotes never matter.
 *
 * @param notices what the file asks for in vain, which only another server's file may do
 */
record ConfigFile(List<FlagValue> settings, Resources resources, List<String> notices) {
    static final ConfigFile NONE = new ConfigFile(List.of(), Resources.NONE, List.of());

    /** What a setting's value looks like. */
    enum Form {
        SINGLE,
        LIST,
        MAPPING
    }

    /** Throws a {@link StartException} that names the file and the line of any mistake. */
    static ConfigFile read(Path path, Map<String, Form> keys) {
        List<String> notices = new ArrayList<>();
        Optional<ForeignConfig> foreign = foreignByName(path).filter(format -> !isOwnYaml(path, keys.keySet()));
        ConfigNode root =
                foreign.map(format -> format.reader().apply(path, notices::add)).orElseGet(() -> YamlFile.read(path));
        List<FlagValue> settings = new ArrayList<>();
        List<ConfigNode> declarations = new ArrayList<>();
        for (ConfigNode entry : root.entries()) {
            Form form = keys.get(entry.key());
            if (form != null) {
                settings.addAll(settingsIn(entry, form));
            } else if (Resources.keys().contains(entry.key())) {
                declarations.add(entry);
            } else {
                throw entry.unknownKey(Stream.concat(keys.keySet().stream(), Resources.keys().stream())
                        .toList());
            }
        }
        ConfigNode declared = ConfigNode.of("", root.place(), declarations);
        return new ConfigFile(
                settings,
                foreign.map(format -> Resources.readForEveryClient(declared, format))
                        .orElseGet(() -> Resources.read(declared)),
                notices);
    }

    /** Empty unless the file is YAML that sets nothing but {@code overridden}, and so can be read without knowing the flags. */
    static Optional<Resources> resourcesAlone(Path path, Set<String> overridden) {
        if (foreignByName(path).isPresent()) {
            return Optional.empty();
        }
        ConfigNode root = YamlFile.read(path);
        List<ConfigNode> others = root.entries().stream()
                .filter(entry -> !overridden.contains(entry.key()))
                .toList();
        return others.stream().allMatch(entry -> Resources.keys().contains(entry.key()))
                ? Optional.of(Resources.read(ConfigNode.of("", root.place(), others)))
                : Optional.empty();
    }

    private static Optional<ForeignConfig> foreignByName(Path path) {
        return Plugins.ALL.stream()
                .flatMap(plugin -> plugin.foreignConfig().stream())
                .filter(format -> path.toString().toLowerCase(Locale.ROOT).endsWith(format.suffix()))
                .findFirst();
    }

    /** Whatever its name, a file is Khlong's own if it is YAML that sets a flag, or nothing at all. */
    private static boolean isOwnYaml(Path path, Set<String> flags) {
        try {
            List<ConfigNode> entries = YamlFile.read(path).entries();
            return entries.isEmpty() || entries.stream().anyMatch(entry -> flags.contains(entry.key()));
        } catch (StartException notYaml) {
            return false;
        }
    }

    private static List<FlagValue> settingsIn(ConfigNode entry, Form form) {
        String name = entry.key();
        if (form == Form.MAPPING) {
            // A document, such as a policy, may be written out in YAML.
            return entry.entries().stream()
                    .map(each -> new FlagValue(
                            name,
                            each.key() + "="
                                    + (each.form() == ConfigNode.Form.MAPPING
                                            ? JsonForm.TEXT.write(each)
                                            : each.text()),
                            each.place()))
                    .toList();
        }
        List<ConfigNode> values =
                form == Form.LIST && entry.form() == ConfigNode.Form.LIST ? entry.items() : List.of(entry);
        return values.stream()
                .map(each -> new FlagValue(name, each.text(), each.place()))
                .toList();
    }
}
