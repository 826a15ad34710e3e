package io.khlong.internal.codegen;

import io.khlong.internal.codegen.ApiModel.ErrorFacts;
import io.khlong.internal.codegen.ApiModel.MemberFacts;
import io.khlong.internal.codegen.ApiModel.OperationFacts;
import io.khlong.internal.codegen.ApiModel.RouteFacts;
import io.khlong.internal.codegen.ApiModel.ShapeFacts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reduces botocore's model of a service to the facts that Khlong needs. It is run by hand when a model changes. */
public final class ExtractModel {
    private final JsonNode botocore;
    private final SmithyQueryNames smithy;
    private final Map<String, ErrorFacts> errors = new TreeMap<>();
    private final Map<String, ShapeFacts> shapes = new TreeMap<>();
    private final Set<String> visited = new HashSet<>();

    ExtractModel(JsonNode botocore, SmithyQueryNames smithy) {
        this.botocore = botocore;
        this.smithy = smithy;
    }

    /** Arguments: botocore's service-2.json, the file to write, a pattern for the operations, optionally a Smithy model. */
    public static void main(String[] args) throws IOException {
        JsonNode botocore = ApiModel.JSON.readTree(Path.of(args[0]));
        String apiVersion = botocore.path("metadata").path("apiVersion").asString();
        SmithyQueryNames smithy = args.length > 3
                ? new SmithyQueryNames(ApiModel.JSON.readTree(Path.of(args[3])), apiVersion)
                : new SmithyQueryNames();
        Files.writeString(
                Path.of(args[1]),
                new ExtractModel(botocore, smithy).extract(args[2]).toJson());
    }

    ApiModel extract(String operationPattern) {
        Map<String, OperationFacts> operations = new TreeMap<>();
        botocore.path("operations").forEachEntry((name, operation) -> {
            if (name.matches(operationPattern)) {
                String output = operation.has("output") ? addShape(operation.path("output")) : null;
                operations.put(name, new OperationFacts(addShape(operation.path("input")), output));
                operation.path("errors").forEach(this::addError);
            }
        });
        JsonNode metadata = botocore.path("metadata");
        ApiModel.Service service = new ApiModel.Service(
                metadata.path("endpointPrefix").asString(),
                metadata.path("apiVersion").asString(),
                metadata.path("targetPrefix").asString(null),
                metadata.path("jsonVersion").asString(null),
                metadata.path("xmlNamespace").asString(smithy.xmlNamespace()));
        return new ApiModel(service, operations, isRest() ? routes() : null, errors, shapes);
    }

    private boolean isRest() {
        return botocore.path("metadata").path("protocol").asString("").startsWith("rest-");
    }

    /** Of all operations but the deprecated ones, which share their successors' routes. */
    private Map<String, RouteFacts> routes() {
        Map<String, RouteFacts> routes = new TreeMap<>();
        botocore.path("operations").forEachEntry((name, operation) -> {
            JsonNode http = operation.path("http");
            String[] uri = http.path("requestUri").asString().split("[?&]", -1);
            List<String> query = new ArrayList<>(
                    Stream.of(uri).skip(1).map(pair -> pair.split("=", 2)[0]).toList());
            query.addAll(requiredIn("querystring", operation));
            if (!operation.has("deprecated")) {
                routes.put(
                        name,
                        new RouteFacts(
                                http.path("method").asString(),
                                uri[0],
                                query,
                                requiredIn("header", operation),
                                http.path("responseCode").asInt(200)));
            }
        });
        return routes;
    }

    private List<String> requiredIn(String location, JsonNode operation) {
        JsonNode input = shapeOf(operation.path("input"));
        return texts(input.path("required")).stream()
                .map(input.path("members")::path)
                .filter(member -> member.path("location").asString("").equals(location))
                .map(member -> member.path("locationName").asString())
                .toList();
    }

    private JsonNode shapeOf(JsonNode reference) {
        return botocore.path("shapes").path(reference.path("shape").asString(""));
    }

    private void addError(JsonNode reference) {
        String name = reference.path("shape").asString();
        JsonNode shape = botocore.path("shapes").path(name);
        // An error that carries more than texts, such as the item that failed a condition, needs a record.
        if (shape.path("members").valueStream().anyMatch(member -> !isText(member))) {
            addShape(reference);
        }
        JsonNode own = shape.path("error");
        JsonNode older = smithy.error(name);
        int usualStatus = shape.has("fault") ? 500 : 400;
        errors.put(
                name,
                new ErrorFacts(
                        own.path("code").asString(older.path("code").asString(name)),
                        own.path("httpStatusCode")
                                .asInt(older.path("httpResponseCode").asInt(usualStatus))));
    }

    private boolean isText(JsonNode reference) {
        return shapeOf(reference).path("type").asString().equals("string");
    }

    private String addShape(JsonNode reference) {
        String name = reference.path("shape").asString();
        if (visited.add(name)) {
            JsonNode shape = botocore.path("shapes").path(name);
            String valueName = shape.has("member") ? "member" : "value";
            shapes.put(
                    name,
                    new ShapeFacts(
                            shape.path("type").asString(),
                            shape.has("members") ? members(name, shape) : null,
                            shape.has("key") ? element(name, "key", shape) : null,
                            shape.has(valueName) ? element(name, valueName, shape) : null,
                            shape.has("min") ? shape.path("min").asLong() : null,
                            shape.has("max") ? shape.path("max").asLong() : null,
                            shape.path("pattern").asString(null),
                            shape.has("enum") ? texts(shape.path("enum")) : null,
                            onlyIfTrue(shape.has("sensitive"))));
        }
        return name;
    }

    private Map<String, MemberFacts> members(String owner, JsonNode structure) {
        List<String> required = texts(structure.path("required"));
        Set<String> queryNames = new HashSet<>();
        Map<String, MemberFacts> members = new LinkedHashMap<>();
        structure.path("members").forEachEntry((name, member) -> {
            String queryName = queryName(owner, name, member);
            if (queryName != null && !queryNames.add(queryName)) {
                // ReceiveMessage has two lists under one name. The newer one also goes by its own singular.
                queryName = name.substring(0, name.length() - 1);
            }
            members.put(
                    name,
                    new MemberFacts(
                            addShape(member),
                            onlyIfTrue(required.contains(name)),
                            queryName,
                            onlyIfTrue(smithy.isFlattened(owner, name)
                                    || member.has("flattened")
                                    || (isRest() && shapeOf(member).has("flattened"))),
                            locationOf(name, member, structure)));
        });
        return members;
    }

    private static @Nullable String locationOf(String name, JsonNode member, JsonNode structure) {
        if (structure.path("payload").asString("").equals(name)) {
            return "payload";
        }
        return member.has("xmlAttribute")
                ? "attribute"
                : member.path("location").asString(null);
    }

    private MemberFacts element(String owner, String name, JsonNode collection) {
        JsonNode element = collection.path(name);
        return new MemberFacts(addShape(element), null, queryName(owner, name, element), null, null);
    }

    private @Nullable String queryName(String owner, String name, JsonNode member) {
        return member.path("locationName").asString(smithy.name(owner, name));
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }

    private static @Nullable Boolean onlyIfTrue(boolean fact) {
        return fact ? true : null;
    }
}
