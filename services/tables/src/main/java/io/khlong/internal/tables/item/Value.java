package io.khlong.internal.tables.item;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An attribute's value. It is never changed, and two are equal exactly when DynamoDB finds them so. */
public sealed interface Value {
    ValueType type();

    /** Its bytes, as DynamoDB counts them for its limits and its capacity units. */
    long size();

    /** How many levels of lists and maps it has. */
    default int depth() {
        return 0;
    }

    record Text(String text) implements Value {
        @Override
        public ValueType type() {
            return ValueType.S;
        }

        @Override
        public long size() {
            return Items.sizeOf(text);
        }
    }

    /** Made by {@link Numbers}, which strips trailing zeros so that equal numbers have one form. */
    record Numeric(BigDecimal number) implements Value {
        @Override
        public ValueType type() {
            return ValueType.N;
        }

        @Override
        public long size() {
            return (number.precision() + 1L) / 2 + 1;
        }
    }

    record Binary(byte[] bytes) implements Value {
        @Override
        public ValueType type() {
            return ValueType.B;
        }

        @Override
        public long size() {
            return bytes.length;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Binary binary && Arrays.equals(bytes, binary.bytes);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(bytes);
        }
    }

    record Bool(boolean truth) implements Value {
        @Override
        public ValueType type() {
            return ValueType.BOOL;
        }

        @Override
        public long size() {
            return 1;
        }
    }

    record Null() implements Value {
        @Override
        public ValueType type() {
            return ValueType.NULL;
        }

        @Override
        public long size() {
            return 1;
        }
    }

    /** Its members are distinct and in order, and there is at least one. */
    record SetOf(ValueType type, List<Value> members) implements Value {
        /** Drops repeats. */
        public static SetOf of(ValueType type, Stream<Value> members) {
            Set<Value> sorted = new TreeSet<>(Value::compare);
            members.forEach(sorted::add);
            return new SetOf(type, List.copyOf(sorted));
        }

        public boolean contains(Value member) {
            return member.type() == members.get(0).type()
                    && Collections.binarySearch(members, member, Value::compare) >= 0;
        }

        @Override
        public long size() {
            return members.stream().mapToLong(Value::size).sum();
        }
    }

    record ListOf(List<Value> elements) implements Value {
        @Override
        public ValueType type() {
            return ValueType.L;
        }

        @Override
        public long size() {
            return 3
                    + elements.size()
                    + elements.stream().mapToLong(Value::size).sum();
        }

        @Override
        public int depth() {
            return 1 + deepest(elements);
        }
    }

    record MapOf(Map<String, Value> entries) implements Value {
        @Override
        public ValueType type() {
            return ValueType.M;
        }

        @Override
        public long size() {
            return 3 + entries.size() + Items.sizeOf(entries);
        }

        @Override
        public int depth() {
            return 1 + deepest(entries.values());
        }
    }

    /** Both must be of the same {@linkplain ValueType#isOrdered ordered} type. */
    static int compare(Value left, Value right) {
        if (left instanceof Text text) {
            return compareAsUtf8(text.text, ((Text) right).text);
        }
        return left instanceof Numeric numeric
                ? numeric.number.compareTo(((Numeric) right).number)
                : Arrays.compareUnsigned(((Binary) left).bytes, ((Binary) right).bytes);
    }

    /** Java's own order of texts puts characters beyond U+FFFF before U+E000. */
    private static int compareAsUtf8(String left, String right) {
        for (int i = 0; i < left.length() && i < right.length(); i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }

    private static int deepest(Collection<Value> values) {
        return values.stream().mapToInt(Value::depth).max().orElse(0);
    }
}
