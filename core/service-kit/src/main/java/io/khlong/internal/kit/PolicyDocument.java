package io.khlong.internal.kit;

import io.khlong.internal.wire.aws.Caller;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** A resource policy, as AddPermission and RemovePermission edit it. */
public final class PolicyDocument {
    private final ObjectNode document;

    private PolicyDocument(ObjectNode document) {
        this.document = document;
    }

    /** Null unless the text is a JSON object whose {@code Statement}, if it has one, is one object or a list of them. */
    public static @Nullable PolicyDocument parse(String text) {
        ObjectNode document = JsonDocuments.parseObject(text);
        PolicyDocument policy = document == null ? null : new PolicyDocument(document);
        return policy != null && policy.statements().valueStream().allMatch(JsonNode::isObject) ? policy : null;
    }

    public static PolicyDocument empty(String id) {
        return new PolicyDocument(
                JsonDocuments.newObject().put("Version", "2008-10-17").put("Id", id));
    }

    public int statementCount() {
        return statements().size();
    }

    public boolean hasStatement(String label) {
        return statements().valueStream().anyMatch(statement -> isLabelled(statement, label));
    }

    public void allow(String label, List<String> accounts, List<String> actions, Arn resource) {
        ObjectNode statement =
                editableStatements().addObject().put("Sid", label).put("Effect", "Allow");
        List<String> principals = accounts.stream()
                .map(account -> Arn.ofAccountRoot(account, resource.region()))
                .toList();
        putOneOrMany(statement.putObject("Principal"), "AWS", principals);
        putOneOrMany(statement, "Action", actions);
        statement.put("Resource", resource.toString());
    }

    public void removeStatement(String label) {
        editableStatements().removeIf(statement -> isLabelled(statement, label));
    }

    public String toJson() {
        return JsonDocuments.write(document);
    }

    /** Names each account among the principals by its root's ARN, as AWS does when it stores a policy. */
    public PolicyDocument withAccountsAsArns(String region) {
        UnaryOperator<JsonNode> asArn = name -> Caller.isAccountId(name.stringValue(""))
                ? StringNode.valueOf(Arn.ofAccountRoot(name.stringValue(), region))
                : name;
        for (JsonNode statement : statements()) {
            for (String element : List.of("Principal", "NotPrincipal")) {
                if (statement.get(element) instanceof ObjectNode principal && principal.has("AWS")) {
                    JsonNode names = principal.get("AWS");
                    principal.set(
                            "AWS",
                            names.isArray()
                                    ? document.arrayNode()
                                            .addAll(names.valueStream()
                                                    .map(asArn)
                                                    .toList())
                                    : asArn.apply(names));
                }
            }
        }
        return this;
    }

    public ArrayNode statements() {
        JsonNode given = document.path("Statement");
        if (given instanceof ArrayNode list) {
            return list;
        }
        return given.isMissingNode()
                ? document.arrayNode()
                : document.arrayNode().add(given);
    }

    private ArrayNode editableStatements() {
        ArrayNode list = statements();
        document.set("Statement", list);
        return list;
    }

    private static boolean isLabelled(JsonNode statement, String label) {
        return label.equals(statement.path("Sid").stringValue(null));
    }

    private static void putOneOrMany(ObjectNode owner, String name, List<String> values) {
        if (values.size() == 1) {
            owner.put(name, values.get(0));
        } else {
            values.forEach(owner.putArray(name)::add);
        }
    }
}
