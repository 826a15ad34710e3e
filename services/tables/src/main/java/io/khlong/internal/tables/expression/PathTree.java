package io.khlong.internal.tables.expression;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Paths of which none contains another, merged by their common steps: a projection, or the targets of an update. */
public record PathTree(List<Operand.Path> paths, Node root) {
    /**
     * A place in an item. One with no members or elements is the end of a path.
     *
     * @param path the position of the first path that leads here
     */
    public record Node(int path, Map<String, Node> members, NavigableMap<Integer, Node> elements) {
        Node(int path) {
            this(path, new LinkedHashMap<>(), new TreeMap<>());
        }

        boolean isLeaf() {
            return members.isEmpty() && elements.isEmpty();
        }
    }

    /** {@code parameter} names the source of the paths in an error. */
    public static PathTree of(List<Operand.Path> paths, String parameter) {
        PathTree tree = new PathTree(paths, new Node(0));
        for (int i = 0; i < paths.size(); i++) {
            tree.add(i, parameter);
        }
        return tree;
    }

    private void add(int path, String parameter) {
        Node node = root;
        for (Operand.Step step : paths.get(path).steps()) {
            if (node.path != path && node.isLeaf()) {
                throw clash(parameter, "overlap", node.path, path);
            }
            String name = step.name();
            if (!(name == null ? node.members : node.elements).isEmpty()) {
                throw clash(parameter, "conflict", node.path, path);
            }
            node = name == null
                    ? node.elements.computeIfAbsent(step.index(), index -> new Node(path))
                    : node.members.computeIfAbsent(name, same -> new Node(path));
        }
        if (node.path != path) {
            throw clash(parameter, "overlap", node.path, path);
        }
    }

    private Rejection clash(String parameter, String verb, int first, int second) {
        return TableError.VALIDATION.because("Invalid " + parameter + ": Two document paths " + verb
                + " with each other; must remove or rewrite one of these paths; path one: "
                + paths.get(first).shown() + ", path two: " + paths.get(second).shown());
    }

    /** The top-level attributes that the paths start at. */
    public Set<String> attributes() {
        return root.members.keySet();
    }

    /** The parts of the item that the paths name. */
    public Map<String, Value> select(Map<String, Value> item) {
        return assemble(path -> paths.get(path).in(item));
    }

    /** An item that has just these values, given by the position of each path. Lists close up. */
    Map<String, Value> assemble(IntFunction<@Nullable Value> valueAt) {
        return membersOf(root, valueAt);
    }

    private static Map<String, Value> membersOf(Node node, IntFunction<@Nullable Value> valueAt) {
        Map<String, Value> members = new LinkedHashMap<>();
        node.members.forEach((name, member) -> members.compute(name, (same, none) -> valueOf(member, valueAt)));
        return members;
    }

    private static @Nullable Value valueOf(Node node, IntFunction<@Nullable Value> valueAt) {
        if (node.isLeaf()) {
            return valueAt.apply(node.path);
        }
        if (node.elements.isEmpty()) {
            Map<String, Value> members = membersOf(node, valueAt);
            return members.isEmpty() ? null : new Value.MapOf(members);
        }
        List<Value> elements = node.elements.values().stream()
                .map(element -> valueOf(element, valueAt))
                .filter(Objects::nonNull)
                .toList();
        return elements.isEmpty() ? null : new Value.ListOf(elements);
    }
}
