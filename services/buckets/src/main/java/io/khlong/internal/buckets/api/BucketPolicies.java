package io.khlong.internal.buckets.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.kit.PolicyDocument;
import io.khlong.internal.kit.policy.Wildcards;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What S3 asks of a bucket's policy, and says about it. */
final class BucketPolicies {
    private static final int MAX_POLICY_BYTES = 20 << 10;

    private BucketPolicies() {}

    static String checked(String text, String bucket) {
        PolicyDocument policy = PolicyDocument.parse(text);
        if (policy == null) {
            throw BucketError.MALFORMED_POLICY.about();
        }
        if (policy.statementCount() == 0) {
            throw BucketError.MALFORMED_POLICY.because("Missing required field Statement");
        }
        for (JsonNode statement : policy.statements()) {
            if (!textsIn(statement.path("Resource")).allMatch(resource -> canBeIn(resource, bucket))) {
                throw BucketError.MALFORMED_POLICY.because("Policy has invalid resource");
            }
        }
        String compact = policy.toJson();
        if (compact.getBytes(UTF_8).length > MAX_POLICY_BYTES) {
            throw BucketError.MALFORMED_POLICY.because("Policy exceeds the maximum allowed document size of 20 KB.");
        }
        return compact;
    }

    /** A mistyped name would make a Deny do nothing. */
    private static boolean canBeIn(String resource, String bucket) {
        String pattern = resource.replaceFirst("^arn:[^:]*:s3:::", "").split("/", 2)[0];
        return pattern.contains("${") || Wildcards.matches(pattern, bucket, false);
    }

    /** Whether it allows something to every account, on no condition. */
    static boolean isPublic(String text) {
        return requireNonNull(PolicyDocument.parse(text))
                .statements()
                .valueStream()
                .filter(statement ->
                        statement.path("Effect").stringValue("").equals("Allow") && !statement.has("Condition"))
                .map(statement -> statement.path("Principal"))
                .flatMap(principal -> textsIn(principal.isObject() ? principal.path("AWS") : principal))
                .anyMatch("*"::equals);
    }

    private static Stream<String> textsIn(JsonNode oneOrMany) {
        return (oneOrMany.isArray() ? oneOrMany.valueStream() : Stream.of(oneOrMany))
                .filter(JsonNode::isString)
                .map(JsonNode::stringValue);
    }
}
