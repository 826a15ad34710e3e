package io.khlong.internal.tables.expression;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.khlong.internal.kit.TextSearch;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.item.ValueType;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A condition, filter or key condition, from an expression or from the legacy parameters. An absent item is an empty one. */
public sealed interface ItemCondition {
    /** Of one IN. */
    int MAX_CANDIDATES = 100;

    boolean holds(Map<String, Value> item);

    /** The paths and constants that it looks at. */
    Stream<Operand> operands();

    /** How many times it can look through a whole attribute. */
    long searches();

    /** The top-level attributes that it looks at. */
    default Stream<String> attributes() {
        return operands()
                .flatMap(
                        operand -> operand instanceof Operand.Path path ? Stream.of(path.attribute()) : Stream.empty());
    }

    /** Roughly how many simple comparisons it takes to test a small item. */
    default long cost() {
        return operands()
                .mapToLong(operand -> operand instanceof Operand.Constant constant
                        ? 1 + constant.value().size() / 64
                        : 1)
                .sum();
    }

    enum Relation {
        EQ("="),
        NE("<>"),
        LT("<"),
        LE("<="),
        GT(">"),
        GE(">="),
        BETWEEN("BETWEEN"),
        IN("IN"),
        EXISTS("attribute_exists"),
        NOT_EXISTS("attribute_not_exists"),
        HAS_TYPE("attribute_type"),
        BEGINS_WITH("begins_with"),
        CONTAINS("contains");

        /** As it is written in an expression. */
        final String symbol;

        Relation(String symbol) {
            this.symbol = symbol;
        }
    }

    /** A comparison or a function: {@code subject BETWEEN a AND b}, or {@code contains(subject, a)}. */
    record Test(Operand subject, Relation relation, List<Operand> arguments) implements ItemCondition {
        @Override
        public boolean holds(Map<String, Value> item) {
            Value value = subject.in(item);
            if (value == null) {
                return relation == Relation.NOT_EXISTS || relation == Relation.NE;
            }
            Value first = arguments.isEmpty() ? null : arguments.get(0).in(item);
            return switch (relation) {
                case EQ -> value.equals(first);
                case NE -> !value.equals(first);
                case LT -> ordered(value, first, order -> order < 0);
                case LE -> ordered(value, first, order -> order <= 0);
                case GT -> ordered(value, first, order -> order > 0);
                case GE -> ordered(value, first, order -> order >= 0);
                case BETWEEN ->
                    ordered(value, first, order -> order >= 0)
                            && ordered(value, arguments.get(1).in(item), order -> order <= 0);
                case IN -> arguments.stream().anyMatch(each -> value.equals(each.in(item)));
                case EXISTS -> true;
                case NOT_EXISTS -> false;
                case HAS_TYPE ->
                    first instanceof Value.Text name && value.type().name().equals(name.text());
                case BEGINS_WITH ->
                    first != null
                            && areSequences(value, first)
                            && characters(value).startsWith(characters(first));
                case CONTAINS -> first != null && contains(value, first);
            };
        }

        @Override
        public Stream<Operand> operands() {
            return Stream.concat(Stream.of(subject), arguments.stream())
                    .map(operand -> operand instanceof Operand.Size size ? size.of() : operand);
        }

        @Override
        public long searches() {
            return relation == Relation.CONTAINS ? 1 : 0;
        }

        private static boolean ordered(Value left, @Nullable Value right, IntPredicate wanted) {
            return right != null
                    && left.type() == right.type()
                    && left.type().isOrdered()
                    && wanted.test(Value.compare(left, right));
        }

        private static boolean contains(Value whole, Value part) {
            if (whole instanceof Value.SetOf set) {
                return set.contains(part);
            }
            return whole instanceof Value.ListOf list
                    ? list.elements().contains(part)
                    : areSequences(whole, part) && TextSearch.contains(characters(whole), characters(part));
        }

        private static boolean areSequences(Value left, Value right) {
            return left.type() == right.type() && (left.type() == ValueType.S || left.type() == ValueType.B);
        }

        private static String characters(Value value) {
            return value instanceof Value.Binary binary
                    ? new String(binary.bytes(), ISO_8859_1)
                    : ((Value.Text) value).text();
        }
    }

    record Not(ItemCondition negated) implements ItemCondition {
        @Override
        public boolean holds(Map<String, Value> item) {
            return !negated.holds(item);
        }

        @Override
        public Stream<Operand> operands() {
            return negated.operands();
        }

        @Override
        public long searches() {
            return negated.searches();
        }
    }

    /** AND if {@code all}, and otherwise OR. */
    record Junction(boolean all, List<ItemCondition> parts) implements ItemCondition {
        public static ItemCondition of(boolean all, List<ItemCondition> parts) {
            return parts.size() == 1 ? parts.get(0) : new Junction(all, parts);
        }

        @Override
        public boolean holds(Map<String, Value> item) {
            for (ItemCondition part : parts) {
                if (part.holds(item) != all) {
                    return !all;
                }
            }
            return all;
        }

        @Override
        public Stream<Operand> operands() {
            return parts.stream().flatMap(ItemCondition::operands);
        }

        @Override
        public long searches() {
            long searches = 0;
            for (ItemCondition part : parts) {
                searches += part.searches();
            }
            return searches;
        }
    }
}
