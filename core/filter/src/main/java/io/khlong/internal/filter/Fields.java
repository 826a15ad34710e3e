package io.khlong.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.kit.MessageAttribute;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a filter sees of a message: a tree of named values, built once for all of a topic's filters. A dot in a name is
 * a level of nesting, as on AWS. Values are strings, doubles, booleans and {@link #NULL}.
 */
public final class Fields {
    /** JSON's null. */
    enum Null {
        NULL
    }

    static final Null NULL = Null.NULL;
    static final Fields NONE = new Fields();

    /** No policy reaches deeper, so the rest of a longer name is left in one piece. */
    static final int MAX_DEPTH = 150;

    /**
     * Each dot in a name makes a nested object, at fifty times its size. Past this many in one message, names are not
     * split, and so match nothing.
     */
    private static final int MAX_DOTS = 200_000;

    private static final class Dots {
        int left = MAX_DOTS;
    }

    /** Kept at the root: the cost of the matching so far, in units of about one character comparison. */
    long work;

    private List<Object> values = List.of();
    private Map<String, Fields> children = Map.of();

    /** The objects in an array, kept apart because a policy's keys must all match within one of them. */
    private List<Fields> elements = List.of();

    /** The answers of {@link #lacks}, which is asked again for each element of an array. */
    private Map<List<String>, Boolean> absences = Map.of();

    private Fields() {}

    /** A body that is not a JSON object has no fields. */
    public static Fields ofBody(byte[] body) {
        return ofDocument(JsonDocuments.parseObject(new String(body, UTF_8)));
    }

    public static Fields ofDocument(@Nullable ObjectNode document) {
        Fields root = new Fields();
        if (document != null) {
            root.add(document, false, new Dots());
        }
        return root;
    }

    public static Fields ofAttributes(List<MessageAttribute> attributes) {
        Fields root = new Fields();
        Dots dots = new Dots();
        for (MessageAttribute attribute : attributes) {
            Fields field = root.descend(attribute.name(), dots);
            if (attribute.isBinary()) {
                continue;
            }
            String text = new String(attribute.value(), UTF_8);
            ObjectNode wrapped = attribute.dataType().endsWith(".Array")
                    ? JsonDocuments.parseObject("{\"items\":" + text + "}")
                    : null;
            if (wrapped != null) {
                field.add(wrapped.path("items"), true, dots);
            } else if (attribute.dataType().startsWith("Number")
                    && !attribute.dataType().endsWith(".Array")) {
                field.addValue(number(Double.parseDouble(text)));
            } else {
                field.addValue(text);
            }
        }
        return root;
    }

    static List<String> split(String name) {
        return name.indexOf('.') < 0 ? List.of(name) : List.of(name.split("\\.", MAX_DEPTH + 1));
    }

    /** The value of a node that is neither an object nor an array. */
    static Object valueOf(JsonNode scalar) {
        if (scalar.isString()) {
            return scalar.stringValue();
        }
        if (scalar.isNumber()) {
            return number(scalar.numberValue().doubleValue());
        }
        return scalar.isBoolean() ? scalar.booleanValue() : NULL;
    }

    /** Adding zero turns negative zero, which would not equal it, into zero. */
    private static Double number(double value) {
        return value + 0.0;
    }

    boolean isEmpty() {
        return children.isEmpty();
    }

    List<Object> values() {
        return values;
    }

    Map<String, Fields> children() {
        return children;
    }

    List<Fields> elements() {
        return elements;
    }

    boolean lacks(List<String> path) {
        if (absences.isEmpty()) {
            absences = new HashMap<>(4);
        }
        return absences.computeIfAbsent(path, asked -> valuesAt(asked).findAny().isEmpty());
    }

    /** The values at a path, in every element of the arrays on the way. */
    Stream<Object> valuesAt(List<String> path) {
        if (path.isEmpty()) {
            return values.stream();
        }
        return Stream.concat(Stream.of(this), elements.stream())
                .map(owner -> owner.children.get(path.get(0)))
                .filter(Objects::nonNull)
                .flatMap(child -> child.valuesAt(path.subList(1, path.size())));
    }

    private void add(JsonNode node, boolean inArray, Dots dots) {
        if (node.isArray()) {
            node.forEach(item -> add(item, true, dots));
        } else if (!node.isObject()) {
            addValue(valueOf(node));
        } else {
            Fields owner = inArray ? newElement() : this;
            node.properties()
                    .forEach(field -> owner.descend(field.getKey(), dots).add(field.getValue(), false, dots));
        }
    }

    private void addValue(Object value) {
        if (values.isEmpty()) {
            values = new ArrayList<>(1);
        }
        values.add(value);
    }

    private Fields newElement() {
        if (elements.isEmpty()) {
            elements = new ArrayList<>();
        }
        Fields element = new Fields();
        elements.add(element);
        return element;
    }

    private Fields descend(String name, Dots dots) {
        List<String> parts = dots.left > 0 ? split(name) : List.of(name);
        dots.left -= parts.size() - 1;
        Fields node = this;
        for (String part : parts) {
            node = node.child(part);
        }
        return node;
    }

    /** A lone child needs no hash table, which keeps a deep message small. */
    private Fields child(String name) {
        Fields child = children.get(name);
        if (child == null) {
            child = new Fields();
            if (children.isEmpty()) {
                children = Map.of(name, child);
            } else {
                children = children.size() == 1 ? new HashMap<>(children) : children;
                children.put(name, child);
            }
        }
        return child;
    }
}
