package io.khlong.internal.server.cli;

import io.khlong.internal.server.StartException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** The YAML file of {@code --config}, whose keys are the flags. Values are taken as text, so quotes never matter. */
final class ConfigFile {
    /** What a key's value looks like. */
    enum Form {
        SINGLE,
        LIST,
        MAPPING
    }

    private final Path path;
    private final Map<String, Form> keys;
    private final List<Setting> settings = new ArrayList<>();

    private ConfigFile(Path path, Map<String, Form> keys) {
        this.path = path;
        this.keys = keys;
    }

    /** Throws a {@link StartException} that names the file and the line of any mistake. */
    static List<Setting> read(Path path, Map<String, Form> keys) {
        ConfigFile file = new ConfigFile(path, keys);
        file.parse()
                .filter(root -> !root.getTag().equals(Tag.NULL))
                .ifPresent(root -> file.forEachEntry(root, file::add));
        return file.settings;
    }

    private Optional<Node> parse() {
        try (InputStream in = Files.newInputStream(path)) {
            return new Compose(LoadSettings.builder().build()).composeInputStream(in);
        } catch (NoSuchFileException e) {
            throw new StartException("The config file " + path + " does not exist", e);
        } catch (MarkedYamlEngineException e) {
            throw new StartException(place(e.getProblemMark()) + ": not valid YAML: " + e.getProblem(), e);
        } catch (IOException | YamlEngineException e) {
            String reason = e.getCause() instanceof CharacterCodingException ? "save it as UTF-8" : e.getMessage();
            throw new StartException("Cannot read the config file " + path + ": " + reason, e);
        }
    }

    private void add(ScalarNode key, Node value) {
        String name = key.getValue();
        Form form = keys.get(name);
        if (form == null) {
            throw mistake(
                    key, "unknown key '" + name + "'; the nearest is '" + Spelling.nearest(name, keys.keySet()) + "'");
        }
        if (form == Form.MAPPING) {
            forEachEntry(value, (inner, each) -> add(name, inner.getValue() + "=", each));
        } else if (form == Form.LIST && value instanceof SequenceNode list) {
            list.getValue().forEach(each -> add(name, "", each));
        } else {
            add(name, "", value);
        }
    }

    private void add(String name, String prefix, Node value) {
        if (!(value instanceof ScalarNode text) || value.getTag().equals(Tag.NULL)) {
            throw mistake(value, "'" + name + "' needs a single value here");
        }
        settings.add(new Setting(name, prefix + text.getValue(), place(value.getStartMark())));
    }

    private void forEachEntry(Node node, BiConsumer<ScalarNode, Node> visitor) {
        if (!(node instanceof MappingNode mapping)) {
            throw mistake(node, "expected lines of the form 'key: value'");
        }
        Set<String> seen = new HashSet<>();
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw mistake(entry.getKeyNode(), "a key must be plain text");
            }
            if (!seen.add(key.getValue())) {
                throw mistake(key, "'" + key.getValue() + "' is set twice");
            }
            visitor.accept(key, entry.getValueNode());
        }
    }

    private StartException mistake(Node node, String message) {
        return new StartException(place(node.getStartMark()) + ": " + message);
    }

    private String place(Optional<Mark> mark) {
        return path + mark.map(known -> ", line " + (known.getLine() + 1)).orElse("");
    }
}
