package io.khlong.internal.tables.expression;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.tables.item.Items;
import io.khlong.internal.tables.item.Numbers;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.wire.text.Excerpt;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an expression compares or assigns. */
public sealed interface Operand {
    /** Null if the item has no such value. */
    @Nullable
    Value in(Map<String, Value> item);

    /** For an update, which cannot do without the value. */
    default Value requiredIn(Map<String, Value> item) {
        Value value = in(item);
        if (value == null) {
            throw TableError.VALIDATION.because(
                    "The provided expression refers to an attribute that does not exist in the item");
        }
        return value;
    }

    static Rejection wrongType() {
        return TableError.VALIDATION.because("An operand in the update expression has an incorrect data type");
    }

    record Constant(Value value) implements Operand {
        @Override
        public Value in(Map<String, Value> item) {
            return value;
        }
    }

    /** A map's member, or with no name a list's element. */
    record Step(@Nullable String name, int index) {
        @Nullable
        Value in(@Nullable Value parent) {
            if (name != null) {
                return parent instanceof Value.MapOf map ? map.entries().get(name) : null;
            }
            return parent instanceof Value.ListOf list
                            && index < list.elements().size()
                    ? list.elements().get(index)
                    : null;
        }
    }

    /** A document path. Its first step names an attribute. */
    record Path(List<Step> steps) implements Operand {
        public static Path of(String attribute) {
            return new Path(List.of(new Step(attribute, 0)));
        }

        public String attribute() {
            return requireNonNull(steps.get(0).name());
        }

        @Override
        public @Nullable Value in(Map<String, Value> item) {
            Value value = item.get(attribute());
            for (int i = 1; i < steps.size(); i++) {
                value = steps.get(i).in(value);
            }
            return value;
        }

        /** As in AWS's messages. */
        String shown() {
            return Excerpt.of(steps.stream()
                    .map(step -> requireNonNullElse(step.name(), "[" + step.index() + "]"))
                    .toList()
                    .toString());
        }
    }

    record Size(Operand of) implements Operand {
        @Override
        public @Nullable Value in(Map<String, Value> item) {
            Value value = of.in(item);
            int size = -1;
            if (value instanceof Value.Text text) {
                // DynamoDB counts UTF-16 units, so a character beyond U+FFFF is two.
                size = text.text().length();
            } else if (value instanceof Value.Binary binary) {
                size = binary.bytes().length;
            } else if (value instanceof Value.SetOf set) {
                size = set.members().size();
            } else if (value instanceof Value.ListOf list) {
                size = list.elements().size();
            } else if (value instanceof Value.MapOf map) {
                size = map.entries().size();
            }
            return size < 0 ? null : Numbers.of(BigDecimal.valueOf(size));
        }
    }

    record IfNotExists(Path path, Operand otherwise) implements Operand {
        @Override
        public Value in(Map<String, Value> item) {
            Value value = path.in(item);
            return value != null ? value : otherwise.requiredIn(item);
        }
    }

    record ListAppend(Operand first, Operand second) implements Operand {
        @Override
        public Value in(Map<String, Value> item) {
            return join(first.requiredIn(item), second.requiredIn(item));
        }

        static Value join(Value first, Value second) {
            if (!(first instanceof Value.ListOf head && second instanceof Value.ListOf tail)) {
                throw wrongType();
            }
            // Nested calls could otherwise build a list hundreds of times larger than any item.
            if (head.elements().size() + tail.elements().size() > Items.MAX_BYTES) {
                throw Items.tooLargeAfterUpdate();
            }
            List<Value> joined = new ArrayList<>(head.elements());
            joined.addAll(tail.elements());
            return new Value.ListOf(joined);
        }
    }

    record Sum(Operand left, boolean subtracts, Operand right) implements Operand {
        @Override
        public Value in(Map<String, Value> item) {
            return of(left.requiredIn(item), subtracts, right.requiredIn(item));
        }

        static Value of(Value left, boolean subtracts, Value right) {
            if (!(left instanceof Value.Numeric first && right instanceof Value.Numeric second)) {
                throw wrongType();
            }
            return Numbers.of(first.number().add(subtracts ? second.number().negate() : second.number()));
        }
    }
}
