package io.khlong.internal.filter;

import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.wire.text.Excerpt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A compiled filter policy, within AWS's limits. It is immutable. */
public final class FilterPolicy {
    private static final int MAX_COMPLEXITY = 150;
    private static final int MAX_WILDCARD_POINTS = 100;
    private static final long BYTES_PER_STEP = 600;
    private static final long BYTES_PER_ENTRY = 200;

    private final List<Branch> branches;
    private final Set<String> secondSteps;

    private FilterPolicy(List<Branch> branches) {
        this.branches = branches;
        this.secondSteps = branches.stream()
                .flatMap(branch -> branch.leaves().stream())
                .flatMap(leaf -> leaf.path().stream().skip(1).limit(1))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Takes a policy with at least one key, and throws {@link InvalidPolicyException} if it breaks a rule. */
    public static FilterPolicy compile(ObjectNode policy) {
        return compile(policy, Dialect.SNS, MAX_COMPLEXITY);
    }

    /** The same for a trigger's pattern, which AWS limits by its length and not by its keys. */
    public static FilterPolicy compilePattern(ObjectNode pattern) {
        return compile(pattern, Dialect.TRIGGER, Double.POSITIVE_INFINITY);
    }

    private static FilterPolicy compile(ObjectNode policy, Dialect dialect, double maxComplexity) {
        List<List<Leaf>> branches = expand(policy, List.of(), 1, dialect);
        double complexity = branches.stream()
                .mapToDouble(leaves -> leaves.stream()
                        .mapToDouble(leaf -> (double) leaf.conditions().size() * leaf.depth())
                        .reduce(1, (a, b) -> a * b))
                .sum();
        long wildcardPoints = branches.stream()
                .flatMap(List::stream)
                .distinct()
                .mapToLong(FilterPolicy::wildcardPoints)
                .sum();
        if (complexity > maxComplexity || wildcardPoints > MAX_WILDCARD_POINTS) {
            throw tooComplex();
        }
        return new FilterPolicy(branches.stream().map(Branch::new).toList());
    }

    /** An estimate, with its place in an index and without its texts. */
    public long heapBytes() {
        List<Leaf> leaves =
                branches.stream().flatMap(branch -> branch.leaves().stream()).toList();
        return leaves.stream()
                        .mapToLong(leaf -> BYTES_PER_STEP * leaf.path().size()
                                + BYTES_PER_ENTRY * leaf.conditions().size())
                        .sum()
                + leaves.stream()
                        .map(Leaf::alternatives)
                        .distinct()
                        .mapToLong(AnyOf::heapBytes)
                        .sum();
    }

    /** Whether a member of this name, one level down, can matter to it. */
    public boolean looksAt(String name) {
        return secondSteps.contains(Fields.split(name).get(0));
    }

    public boolean isNested() {
        return branches.stream().flatMap(branch -> branch.leaves().stream()).anyMatch(leaf -> leaf.depth() > 1);
    }

    /** As on AWS, a message with no fields at all matches nothing, not even {@code exists: false}. */
    public boolean matches(Fields message) {
        return !message.isEmpty() && branches.stream().anyMatch(branch -> branch.matches(message));
    }

    /** Why the message does not match, or null if it does. */
    public @Nullable String explain(Fields message) {
        if (message.isEmpty()) {
            return "the message has nothing for the filter to look at: no attributes, or a body that is not a JSON object";
        }
        return matches(message)
                ? null
                : branches.stream()
                        .map(branch -> branch.mismatch(message))
                        .distinct()
                        .collect(Collectors.joining("; and "));
    }

    List<Branch> branches() {
        return branches;
    }

    /** Multiplies out every {@code $or}. */
    private static List<List<Leaf>> expand(JsonNode object, List<String> path, int depth, Dialect dialect) {
        if (object.isEmpty()) {
            throw new InvalidPolicyException("Empty objects are not allowed");
        }
        List<List<Leaf>> branches = List.of(List.of());
        for (Map.Entry<String, JsonNode> key : object.properties()) {
            branches = combine(branches, alternatives(key.getKey(), key.getValue(), path, depth, dialect), dialect);
        }
        return branches;
    }

    private static List<List<Leaf>> alternatives(
            String key, JsonNode value, List<String> parent, int depth, Dialect dialect) {
        if (key.equals("$or") && isListOfBranches(value)) {
            List<List<Leaf>> all = new ArrayList<>();
            for (JsonNode branch : value) {
                all.addAll(expand(branch, parent, depth, dialect));
                checkCount(all.size());
            }
            return all;
        }
        List<String> path =
                Stream.concat(parent.stream(), Fields.split(key).stream()).toList();
        if (path.size() > Fields.MAX_DEPTH) {
            throw tooComplex();
        }
        if (value.isObject()) {
            return expand(value, path, depth + 1, dialect);
        }
        if (!value.isArray()) {
            throw new InvalidPolicyException("\"" + Excerpt.of(key) + "\" must be an object or an array");
        }
        if (value.isEmpty()) {
            throw new InvalidPolicyException("Empty arrays are not allowed");
        }
        List<Condition> conditions =
                value.valueStream().map(new ConditionParser(dialect)::parse).toList();
        return List.of(List.of(new Leaf(path, depth, new AnyOf(conditions), JsonDocuments.write(value))));
    }

    private static boolean isListOfBranches(JsonNode value) {
        return value.isArray()
                && value.size() >= 2
                && value.valueStream()
                        .allMatch(item -> item.isObject()
                                && Collections.disjoint(item.propertyNames(), ConditionParser.OPERATORS));
    }

    private static List<List<Leaf>> combine(List<List<Leaf>> left, List<List<Leaf>> right, Dialect dialect) {
        checkCount(left.size() * right.size());
        List<List<Leaf>> product = new ArrayList<>();
        for (List<Leaf> first : left) {
            for (List<Leaf> second : right) {
                if (first.size() + second.size() > dialect.maxKeys) {
                    throw new InvalidPolicyException(
                            "Filter policy can not have more than " + dialect.maxKeys + " keys");
                }
                product.add(Stream.concat(first.stream(), second.stream()).toList());
            }
        }
        return product;
    }

    /** Each branch adds at least one to the complexity, so this stops an expansion before it grows large. */
    private static void checkCount(int branches) {
        if (branches > MAX_COMPLEXITY) {
            throw tooComplex();
        }
    }

    private static long wildcardPoints(Leaf leaf) {
        long[] points = leaf.conditions().stream()
                .mapToLong(FilterPolicy::wildcardPoints)
                .filter(each -> each > 0)
                .toArray();
        return LongStream.of(points).sum() * points.length;
    }

    private static long wildcardPoints(Condition condition) {
        if (condition instanceof Condition.AnythingBut negation) {
            long inner = negation.excluded().conditions().stream()
                    .mapToLong(FilterPolicy::wildcardPoints)
                    .sum();
            return inner == 0 ? 0 : inner + 1;
        }
        long stars = condition instanceof Condition.Wildcard wildcard
                ? wildcard.pieces().size() - 1
                : 0;
        return stars > 1 ? 3 * stars : stars;
    }

    private static InvalidPolicyException tooComplex() {
        return new InvalidPolicyException("Filter policy is too complex");
    }
}
