package io.khlong.internal.server.config;

import io.khlong.internal.plugin.config.ConfigNode;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.plugin.config.UnreadableFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Reads a YAML file as {@link ConfigNode}s, with its aliases and merge keys worked out. */
public final class YamlFile {
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("[ -]*(?:[\\w.-]+:)?\\x{a0}");
    private static final int MAX_DEPTH = 100;
    private static final int MAX_VALUES = 500_000;

    private final Path path;
    private int values;

    private YamlFile(Path path) {
        this.path = path;
    }

    public static ConfigNode read(Path path) {
        YamlFile file = new YamlFile(path);
        Optional<org.snakeyaml.engine.v2.nodes.Node> parsed = file.parse();
        if (parsed.orElse(null) instanceof MappingNode top && hasTemplateKey(top)) {
            CloudFormationTemplate.refuseIfOne(path);
        }
        return parsed.map(root -> file.convert("", root.getStartMark(), root, 0))
                .orElseGet(() -> ConfigNode.of("", path.toString(), List.of()));
    }

    private static boolean hasTemplateKey(MappingNode top) {
        return top.getValue().stream()
                .anyMatch(entry -> entry.getKeyNode() instanceof ScalarNode key
                        && List.of("Resources", "AWSTemplateFormatVersion").contains(key.getValue()));
    }

    private Optional<org.snakeyaml.engine.v2.nodes.Node> parse() {
        try (InputStream in = Files.newInputStream(path)) {
            LoadSettings settings = LoadSettings.builder()
                    .setMaxAliasesForCollections(MAX_VALUES)
                    .build();
            return new Compose(settings).composeInputStream(in);
        } catch (MarkedYamlEngineException e) {
            CloudFormationTemplate.refuseIfOne(path);
            throw new StartException(
                    noBreakSpace().orElse(place(e.getProblemMark()) + ": not valid YAML: " + e.getProblem()), e);
        } catch (IOException | YamlEngineException e) {
            throw UnreadableFile.at(path, e);
        } catch (StackOverflowError e) {
            throw new StartException("Cannot read the config file " + path + ": it is nested too deeply", e);
        }
    }

    /**
     * Finds no-break spaces, as in text copied from a web page. The parser's own error would point at the wrong line.
     */
    private Optional<String> noBreakSpace() {
        try {
            List<String> lines = Files.readAllLines(path);
            return IntStream.range(0, lines.size())
                    .filter(index -> NO_BREAK_SPACE.matcher(lines.get(index)).lookingAt())
                    .mapToObj(index -> path + ", line " + (index + 1)
                            + ": not valid YAML: it has a no-break space where a plain one must be")
                    .findFirst();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private ConfigNode convert(String key, Optional<Mark> at, org.snakeyaml.engine.v2.nodes.Node yaml, int depth) {
        String place = place(at);
        if (depth > MAX_DEPTH || ++values > MAX_VALUES) {
            throw new StartException(place + ": this is too deep or too large, with its aliases written out");
        }
        if (!yaml.getTag().getValue().startsWith(Tag.PREFIX) && !yaml.getTag().equals(Tag.ENV_TAG)) {
            throw new StartException(place + ": a value that starts with ! needs quotes");
        }
        if (yaml instanceof ScalarNode text) {
            boolean empty = text.getTag().equals(Tag.NULL)
                    || (text.isPlain() && text.getValue().equals("~"));
            ConfigNode.Form form = text.isPlain() ? ConfigNode.Form.PLAIN : ConfigNode.Form.QUOTED;
            return new ConfigNode(key, place, empty ? ConfigNode.Form.EMPTY : form, text.getValue(), List.of());
        }
        if (yaml instanceof SequenceNode list) {
            List<ConfigNode> items = new ArrayList<>();
            list.getValue().forEach(item -> items.add(convert(key, item.getStartMark(), item, depth + 1)));
            return new ConfigNode(key, place, ConfigNode.Form.LIST, "", items);
        }
        return ConfigNode.of(key, place, entries((MappingNode) yaml, depth));
    }

    private List<ConfigNode> entries(MappingNode mapping, int depth) {
        Map<String, ConfigNode> entries = new LinkedHashMap<>();
        for (NodeTuple tuple : mapping.getValue()) {
            Optional<Mark> at = tuple.getKeyNode().getStartMark();
            if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
                throw new StartException(place(at) + ": a key must be plain text");
            }
            ConfigNode entry = convert(key.getValue(), at, tuple.getValueNode(), depth + 1);
            if (entries.put(entry.key(), entry) != null) {
                throw entry.mistake("'" + entry.key() + "' is set twice");
            }
        }
        ConfigNode merged = entries.remove("<<");
        if (merged != null) {
            merged.items()
                    .forEach(source -> source.entries().forEach(entry -> entries.putIfAbsent(entry.key(), entry)));
        }
        return List.copyOf(entries.values());
    }

    private String place(Optional<Mark> mark) {
        return path + mark.map(known -> ", line " + (known.getLine() + 1)).orElse("");
    }
}
