package io.khlong.internal.tables.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.tables.expression.KeyCondition;
import io.khlong.internal.tables.item.StoredItem;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.item.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Seeded expressions, valid and then damaged. The only way to fail is a validation error. {@code
 * -Dkhlong.fuzz.expressions=5000000} makes a long run of it.
 */
class ExpressionFuzzTest {
    private static final int RUNS = Integer.getInteger("khlong.fuzz.expressions", 15_000);
    private static final List<String> PATHS =
            List.of("s", "n", "b", "ss", "ns", "l", "m", "z", "#s", "l[0]", "l[2].x", "l[7]", "m.x", "m.#dot", "z.z");
    private static final List<String> CONSTANTS = List.copyOf(SampleItem.VALUES.keySet());
    private static final List<String> DEBRIS = List.of(
            "(", ")", "[", "]", ".", ",", "=", "<", ">", "+", "-", "#", ":", " ", "0", "\0", "\ud83d", "\u0131n",
            " AND ", " NOT ", " SET ", "size(");

    private final Random random = new Random(1);

    /** An expression's text, and whether it holds by the rules of logic, given its simplest parts. */
    private record Formula(String text, boolean truth, int precedence) {}

    @Test
    void aConditionMeansWhatItsPartsAndBracketsSay() {
        for (int run = 0; run < RUNS / 5; run++) {
            Formula formula = formula(4);
            assertThat(SampleItem.condition(formula.text).holds(SampleItem.ITEM))
                    .as(formula.text)
                    .isEqualTo(formula.truth);
        }
    }

    @Test
    void anyTextIsUnderstoodOrRefused() {
        int understood = 0;
        for (int run = 0; run < RUNS; run++) {
            understood += attempt(
                    damaged(formula(2).text), text -> SampleItem.condition(text).holds(SampleItem.ITEM));
            understood += attempt(damaged(formula(1).text), text -> KeyCondition.allOf(SampleItem.condition(text)));
            understood += attempt(
                    damaged(several(() -> oneOf(PATHS))),
                    text -> checkStorable(SampleItem.projection(text).select(SampleItem.ITEM)));
            understood += attempt(
                    damaged(update()),
                    text -> checkStorable(
                            SampleItem.update(text).applyTo(SampleItem.ITEM).item()));
        }
        assertThat(understood).isBetween(RUNS / 2, 3 * RUNS);
    }

    private static int attempt(String text, Consumer<String> use) {
        try {
            use.accept(text);
            return 1;
        } catch (Rejection refusal) {
            assertThat(refusal.reason()).isEqualTo(TableError.VALIDATION);
            return 0;
        } catch (RuntimeException e) {
            throw new AssertionError(text, e);
        }
    }

    private static void checkStorable(Map<String, Value> item) {
        assertThat(AttributeValues.readItem(AttributeValues.shown(StoredItem.of(item))))
                .isEqualTo(item);
    }

    private Formula formula(int depth) {
        int choice = depth == 0 ? 3 : random.nextInt(4);
        if (choice == 3) {
            return simplest();
        }
        Formula left = formula(depth - 1);
        if (choice == 2) {
            return new Formula("NOT " + within(left, 2), !left.truth, 2);
        }
        Formula right = formula(depth - 1);
        return new Formula(
                within(left, choice) + (choice == 0 ? " or " : " AND ") + within(right, choice),
                choice == 0 ? left.truth || right.truth : left.truth && right.truth,
                choice);
    }

    private String within(Formula part, int precedence) {
        return part.precedence < precedence || random.nextInt(4) == 0 ? "(" + part.text + ")" : part.text;
    }

    private Formula simplest() {
        while (true) {
            String text = switch (random.nextInt(5)) {
                case 0 -> operand() + " BETWEEN " + operand() + " AND " + operand();
                case 1 -> operand() + " IN (" + several(this::operand) + ")";
                case 2 -> oneOf(List.of("attribute_exists(", "attribute_not_exists(")) + oneOf(PATHS) + ")";
                case 3 ->
                    oneOf(List.of("contains(", "begins_with(", "attribute_type(")) + operand() + "," + operand() + ")";
                default -> operand() + oneOf(List.of("=", "<>", "<", "<=", ">", ">=")) + operand();
            };
            if (attempt(text, SampleItem::condition) == 1) {
                return new Formula(text, SampleItem.condition(text).holds(SampleItem.ITEM), 3);
            }
        }
    }

    private String operand() {
        return random.nextInt(6) == 0 ? "size(" + oneOf(PATHS) + ")" : oneOf(random.nextBoolean() ? PATHS : CONSTANTS);
    }

    private String update() {
        List<String> clauses = new ArrayList<>(List.of(
                " SET "
                        + several(() -> oneOf(PATHS) + "=" + assigned()
                                + oneOf(List.of("", "", "+" + assigned(), "-" + assigned()))),
                " REMOVE " + several(() -> oneOf(PATHS)),
                " ADD " + oneOf(PATHS) + " " + oneOf(CONSTANTS),
                " DELETE " + oneOf(PATHS) + " :bc"));
        Collections.shuffle(clauses, random);
        return String.join("", clauses.subList(0, 1 + random.nextInt(2)));
    }

    private String assigned() {
        return switch (random.nextInt(6)) {
            case 0 -> "if_not_exists(" + oneOf(PATHS) + "," + assigned() + ")";
            case 1 -> "list_append(" + assigned() + "," + assigned() + ")";
            default -> oneOf(random.nextBoolean() ? PATHS : CONSTANTS);
        };
    }

    private String damaged(String text) {
        StringBuilder damaged = new StringBuilder(text);
        for (int left = random.nextInt(3); left > 0; left--) {
            int at = random.nextInt(damaged.length() + 1);
            damaged.replace(at, at + random.nextInt(4), random.nextBoolean() ? oneOf(DEBRIS) : "");
        }
        return damaged.toString();
    }

    private String several(Supplier<String> part) {
        return Stream.generate(part).limit(1 + random.nextInt(3)).collect(Collectors.joining(", "));
    }

    private String oneOf(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
