package io.khlong.internal.kit.policy;

import io.khlong.internal.wire.text.Excerpt;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One operator applied to one key.
 *
 * @param key null for one that no request here has, such as those of organizations and VPCs
 * @param ifAbsent the outcome for an attempt that has no value for the key
 */
record PolicyCondition(
        String operator, String keyName, @Nullable ConditionKey key, Predicate<String> test, boolean ifAbsent) {
    private static final String ALL = "ForAllValues:";
    private static final String ANY = "ForAnyValue:";
    private static final String IF_EXISTS = "IfExists";

    /** AWS has values for these, so taking them for absent would void a Deny, or make ForAllValues allow everything. */
    private static final Pattern SUPPLIED_BY_AWS = Pattern.compile("(?i)(?:s3|dynamodb):.*|lambda:FunctionArn");

    static PolicyCondition of(String operator, String keyName, List<String> values) {
        ConditionKey key = ConditionKey.named(keyName);
        if (!keyName.matches("[\\w./-]+:\\S.*")) {
            throw new UnreadablePolicyException(
                    "uses the condition key " + Excerpt.of(keyName) + ", which is not of the form service:name");
        }
        if (key == null && SUPPLIED_BY_AWS.matcher(keyName).matches()) {
            throw new UnreadablePolicyException(
                    "uses the condition key " + Excerpt.of(keyName) + ", which Khlong cannot evaluate");
        }
        if (operator.equals("Null")) {
            Predicate<String> isAbsent = anyOf(values, Comparisons::flag);
            return new PolicyCondition(operator, keyName, key, found -> isAbsent.test("false"), isAbsent.test("true"));
        }
        // Every key has at most one value, so the set operators differ only for a key that has none.
        String plain = operator.replaceFirst("^(?:" + ALL + "|" + ANY + ")", "").replaceFirst(IF_EXISTS + "$", "");
        String positive = plain.replaceFirst("^(String|Arn|Numeric|Date|)Not(?=Equals|Like|IpAddress)", "$1");
        Function<String, Predicate<String>> comparison = Comparisons.named(positive);
        if (comparison == null) {
            throw new UnreadablePolicyException(
                    "uses the condition operator " + Excerpt.of(operator) + ", which Khlong cannot evaluate");
        }
        boolean negated = !positive.equals(plain);
        Predicate<String> test = anyOf(values, comparison);
        boolean ifAbsent =
                operator.endsWith(IF_EXISTS) || operator.startsWith(ALL) || (negated && !operator.startsWith(ANY));
        return new PolicyCondition(operator, keyName, key, negated ? test.negate() : test, ifAbsent);
    }

    static <T> Predicate<T> anyOf(List<String> values, Function<String, Predicate<T>> compile) {
        List<Predicate<T>> tests = values.stream().map(compile).toList();
        return found -> {
            for (Predicate<T> test : tests) {
                if (test.test(found)) {
                    return true;
                }
            }
            return false;
        };
    }

    boolean holdsFor(AccessRequest attempt) {
        String value = key == null ? null : key.valueIn(attempt);
        return value == null ? ifAbsent : test.test(value);
    }

    String describeFailure(AccessRequest attempt) {
        String value = key == null ? null : key.valueIn(attempt);
        return "its condition " + operator + " on " + Excerpt.of(keyName) + " does not hold for "
                + (value == null ? "a request without that key" : Excerpt.of(value));
    }
}
