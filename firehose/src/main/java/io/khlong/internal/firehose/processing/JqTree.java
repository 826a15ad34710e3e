package io.khlong.internal.firehose.processing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import net.thisptr.jackson.jq.JsonQuery;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.internal.operators.BinaryOperator;
import net.thisptr.jackson.jq.internal.tree.FormattingFilter;
import net.thisptr.jackson.jq.internal.tree.FunctionCall;
import net.thisptr.jackson.jq.internal.tree.FunctionDefinition;
import org.jspecify.annotations.Nullable;

/** The nodes of a compiled jq program. The library has no way to visit them, so they are reached by reflection. */
final class JqTree {
    /** As long as the longest record. */
    private static final int MAX_VALUE_LENGTH = 6 << 20;

    private final List<Object> nodes = new ArrayList<>();

    /** It also bounds the program's operators. */
    JqTree(JsonQuery program) {
        nodes.add(program);
        for (int i = 0; i < nodes.size(); i++) {
            Object node = nodes.get(i);
            fieldsOf(node).forEach(field -> collect(field, node));
        }
    }

    private void collect(Field field, Object owner) {
        try {
            Object value = field.get(owner);
            if (value instanceof List<?> children) {
                children.stream().filter(JqTree::isNode).forEach(nodes::add);
            } else if (value instanceof BinaryOperator operator) {
                field.set(owner, new Bounded(operator));
            } else if (isNode(value)) {
                nodes.add(value);
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static boolean isNode(@Nullable Object value) {
        return value != null && value.getClass().getName().startsWith("net.thisptr.jackson.jq.internal.");
    }

    /** The functions that the program calls and defines nowhere, each as {@code name/arity}. */
    SortedSet<String> outsideFunctions() {
        SortedSet<String> called = new TreeSet<>();
        Set<String> defined = new HashSet<>();
        for (Object node : nodes) {
            if (node instanceof FunctionCall) {
                called.add(member(node, "name") + "/" + ((List<?>) member(node, "args")).size());
            } else if (node instanceof FormattingFilter) {
                called.add("@" + member(node, "name") + "/0");
            } else if (node instanceof FunctionDefinition) {
                List<?> parameters = (List<?>) member(node, "args");
                defined.add(member(node, "fname") + "/" + parameters.size());
                parameters.forEach(name -> defined.add(name.toString().replace("$", "") + "/0"));
            }
        }
        called.removeAll(defined);
        return called;
    }

    private static Object member(Object node, String name) {
        try {
            Field field = node.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return field.get(node);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<Field> fieldsOf(Object node) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> type = node.getClass();
                type != null && type.getName().startsWith("net.thisptr.");
                type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    fields.add(field);
                }
            }
        }
        return fields;
    }

    /** In jq, a string times a number repeats the string. So {@code .time * 1000} lets one record fill the heap. */
    private record Bounded(BinaryOperator operator) implements BinaryOperator {
        @Override
        public JsonNode apply(ObjectMapper mapper, JsonNode left, JsonNode right) throws JsonQueryException {
            double length = switch (image()) {
                case "*" -> Math.max(repeatedLength(left, right), repeatedLength(right, left));
                case "+" -> lengthOf(left) + lengthOf(right);
                default -> 0;
            };
            if (length > MAX_VALUE_LENGTH) {
                throw new JsonQueryException("the result of " + image() + " is too long");
            }
            return operator.apply(mapper, left, right);
        }

        private static double repeatedLength(JsonNode text, JsonNode times) {
            return text.isTextual() && times.isNumber() ? Math.max(1, lengthOf(text)) * times.doubleValue() : 0;
        }

        private static int lengthOf(JsonNode value) {
            return value.isTextual() ? value.textValue().length() : value.size();
        }

        @Override
        public String image() {
            return operator.image();
        }
    }
}
