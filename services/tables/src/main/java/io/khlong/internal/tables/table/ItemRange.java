package io.khlong.internal.tables.table;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.tables.expression.ItemCondition;
import io.khlong.internal.tables.expression.KeyCondition;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.rows.SortedItems;
import io.khlong.internal.tables.settings.KeySchema;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which items a Query or a Scan goes through. */
public sealed interface ItemRange {
    /** Checks it against the key of the table or index, and finds its rows. */
    SortedItems.Range in(SortedItems items, @Nullable ItemCondition filter);

    /** What is wrong with a starting key that is not in it. */
    String outside();

    record Segment(int segment, int segments) implements ItemRange {
        @Override
        public SortedItems.Range in(SortedItems items, @Nullable ItemCondition filter) {
            return items.segment(segment, segments);
        }

        @Override
        public String outside() {
            return "The provided starting key is invalid: Invalid ExclusiveStartKey. Please use ExclusiveStartKey with correct Segment. TotalSegments: "
                    + segments + " Segment: " + segment;
        }
    }

    record Matching(List<KeyCondition> conditions, boolean backwards) implements ItemRange {
        @Override
        public SortedItems.Range in(SortedItems items, @Nullable ItemCondition filter) {
            KeySchema keys = items.keys;
            KeyCondition partition = conditionOn(keys.partition(), keys);
            KeySchema.Attribute sortKey = keys.sort();
            if (partition.relation() != ItemCondition.Relation.EQ || (conditions.size() > 1 && sortKey == null)) {
                throw TableError.VALIDATION.because("Query key condition not supported");
            }
            KeyCondition sort = conditions.size() > 1 ? conditionOn(requireNonNull(sortKey), keys) : null;
            Stream.ofNullable(filter)
                    .flatMap(ItemCondition::attributes)
                    .filter(keys.names()::contains)
                    .forEach(name -> {
                        throw TableError.VALIDATION.because(
                                "Filter Expression can only contain non-primary key attributes: Primary key attribute: "
                                        + name);
                    });
            return items.query(partition.values().get(0), sort, backwards);
        }

        private KeyCondition conditionOn(KeySchema.Attribute attribute, KeySchema keys) {
            KeyCondition condition = conditions.stream()
                    .filter(each -> each.attribute().equals(attribute.name()))
                    .findFirst()
                    .orElseThrow(() -> TableError.VALIDATION.because(
                            "Query condition missed key schema element: " + attribute.name()));
            for (Value value : condition.values()) {
                if (value.type() != attribute.type()) {
                    throw TableError.invalidParameter("Condition parameter type does not match schema type");
                }
                keys.checkSize(attribute, value);
            }
            return condition;
        }

        @Override
        public String outside() {
            return "The provided starting key is outside query boundaries based on provided conditions";
        }
    }
}
