package io.khlong.internal.codegen;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The facts of one AWS API, as kept in a module's {@code src/main/model/api.json}. It holds no prose. */
record ApiModel(
        Service service,
        Map<String, OperationFacts> operations,
        @Nullable Map<String, RouteFacts> routes,
        Map<String, ErrorFacts> errors,
        Map<String, ShapeFacts> shapes) {
    static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .build();

    record Service(
            String signingName,
            String apiVersion,
            @Nullable String targetPrefix,
            @Nullable String jsonVersion,
            @Nullable String xmlNamespace) {}

    record OperationFacts(String input, @Nullable String output) {}

    /** How a REST API's operation is called. The query and the headers are those that it must have. */
    record RouteFacts(String method, String path, List<String> query, List<String> headers, int status) {}

    record ErrorFacts(String queryCode, int status) {}

    record MemberFacts(
            String shape,
            @Nullable Boolean required,
            @Nullable String queryName,
            @Nullable Boolean flattened,
            @Nullable String location) {}

    /** A list's item is its {@code value}. */
    record ShapeFacts(
            String type,
            @Nullable Map<String, MemberFacts> members,
            @Nullable MemberFacts key,
            @Nullable MemberFacts value,
            @Nullable Long min,
            @Nullable Long max,
            @Nullable String pattern,
            @Nullable List<String> allowed,
            @Nullable Boolean sensitive) {}

    ShapeFacts shape(String name) {
        return requireNonNull(shapes.get(name), name);
    }

    /** Adds the shape, and all that it contains. */
    void addReachable(String name, Set<String> reached) {
        if (reached.add(name)) {
            addContents(name, reached);
        }
    }

    /** Whether a value of this shape can contain another, as an attribute of a table's item can. */
    boolean isRecursive(String name) {
        Set<String> contents = new HashSet<>();
        addContents(name, contents);
        return contents.contains(name);
    }

    private void addContents(String name, Set<String> reached) {
        ShapeFacts shape = shape(name);
        if (shape.members() != null) {
            shape.members().values().forEach(member -> addReachable(member.shape(), reached));
        }
        if (shape.value() != null) {
            addReachable(shape.value().shape(), reached);
        }
    }

    /** One line for each operation, error and shape, so that a change of model makes a readable diff. */
    String toJson() {
        return "{\n\"service\": " + JSON.writeValueAsString(service)
                + section("operations", operations)
                + (routes == null ? "" : section("routes", routes))
                + section("errors", errors)
                + section("shapes", shapes)
                + "\n}\n";
    }

    private static String section(String name, Map<String, ?> entries) {
        return entries.entrySet().stream()
                .map(entry -> "  \"" + entry.getKey() + "\": " + JSON.writeValueAsString(entry.getValue()))
                .collect(Collectors.joining(",\n", ",\n\"" + name + "\": {\n", "\n}"));
    }
}
