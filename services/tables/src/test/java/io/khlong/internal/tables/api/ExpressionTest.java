package io.khlong.internal.tables.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.tables.expression.ConditionExpression;
import io.khlong.internal.tables.expression.Placeholders;
import io.khlong.internal.tables.item.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "n = :10",
                "n <> :1",
                "n > :2",
                "n >= :10",
                ":1 < n",
                "m.x <= l[2].x",
                "n BETWEEN :1 AND :10",
                "n in (:1, :a, :10)",
                "ss = :ba",
                "yes = :true",
                "m.#dot = :a",
                "#s > :he",
                "emoji > :private",
                "b > :b01",
                "absent <> :1",
                "s <> :1",
                "NOT absent = :1",
                "not not n = :10",
                "attribute_exists (nothing)",
                "attribute_not_exists(l[3])",
                "attribute_not_exists(s.x)",
                "attribute_type(ss, :SS)",
                "begins_with(s, :he)",
                "begins_with(b, :b01)",
                "contains(s, :ell)",
                "contains(b, :b12)",
                "contains(ns, :2)",
                "contains(l, :a)",
                "size(s) = :5",
                "size(emoji) = :2",
                "size(m) = size(ss)",
                "size(l) > :2",
                "n = :10 OR n = :1 AND n = :2",
                "NOT n = :1 AND n = :10",
                "(n) = (:10)",
                "((n) = :10 AND (n > :1))",
                "attribute_not_exists(absent)AND n=:10",
                "n BETWEEN :1 AND :10 AND s <> :a",
                "NOT(n = :1)"
            })
    void aConditionHolds(String condition) {
        assertThat(SampleItem.condition(condition).holds(SampleItem.ITEM)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n = :1",
                "n <> :10",
                "n < :10",
                "n < :a",
                "n >= :a",
                "absent = gone",
                "absent < :1",
                "l < m",
                "n BETWEEN :1 AND :5",
                "absent IN (:1)",
                "ss = :bc",
                "attribute_exists(m.y)",
                "attribute_type(ns, :SS)",
                "begins_with(s, :ell)",
                "begins_with(n, :a)",
                "contains(ss, :1)",
                "contains(n, :1)",
                "contains(m, :a)",
                "size(n) = :2",
                "size(absent) < :1",
                "(n = :10 OR n = :1) AND n = :2",
                "NOT (n = :1 OR n = :10)"
            })
    void aConditionFails(String condition) {
        assertThat(SampleItem.condition(condition).holds(SampleItem.ITEM)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ` `                             | The expression can not be empty;
            n = :1 AND                      | Syntax error; token: "<EOF>", near: "AND"
            n == :1                         | Syntax error; token: "=", near: "== :1"
            a-b = :1                        | Syntax error; token: "-", near: "a-b"
            n = :1 :2                       | Syntax error; token: ":2"
            n = 1                           | Syntax error; token: "1"
            l[-1] = :1                      | Syntax error; token: "-"
            l[99999999999] = :1             | List index is not within the allowable range
            Status = :1                     | Attribute name is a reserved keyword; reserved keyword: Status
            #x = :1                         | attribute name used in the document path is not defined; attribute name: #x
            n = :x                          | attribute value used in expression is not defined; attribute value: :x
            ((n = :1))                      | The expression has redundant parentheses;
            n = n                           | The first operand must be distinct
            n < :list                       | operator or function: <, operand type: L
            n BETWEEN :5 AND :1             | requires upper bound to be greater than or equal to lower bound
            n BETWEEN :1 AND :a             | requires same data type for lower and upper bounds
            begins_with(s, :1)              | operator or function: begins_with, operand type: N
            begins_with(s)                  | operator or function: begins_with, number of operands: 1
            BEGINS_WITH(s, :a)              | Invalid function name; function: BEGINS_WITH
            attribute_exists(:1)            | requires a document path
            attribute_type(s, :a)           | Invalid attribute type name found; type: a
            size(s)                         | not allowed to be used this way in an expression; function: size
            contains(s, :a) = :true         | not allowed to be used this way in an expression; function: contains
            if_not_exists(n, :1) = :1       | not allowed in a condition expression; function: if_not_exists
            """)
    void aBadConditionIsRefusedWithItsCause(String condition, String cause) {
        assertThatThrownBy(() -> SampleItem.condition(condition))
                .isInstanceOf(Rejection.class)
                .hasMessageStartingWith("Invalid ConditionExpression: ")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SET n = n + :1, z = :5 - n                    | 'n':{'N':'11'}, 'z':{'N':'-5'}      |
            set n = s, s = n                              | 'n':{'S':'hello'}, 's':{'N':'10'}   |
            SET z = if_not_exists(z, :1) + :1             | 'z':{'N':'2'}                       |
            SET n = (if_not_exists(n, :1) - (:2))         | 'n':{'N':'8'}                       |
            SET z = list_append(if_not_exists(z, :list), :list) | 'z':{'L':[{'N':'5'},{'N':'5'}]} |
            SET m.y = :2 remove m.x, m.#dot, m.absent     | 'm':{'M':{'y':{'N':'2'}}}           |
            REMOVE l[0], l[2], l[7]                       | 'l':{'L':[{'S':'a'}]}               |
            REMOVE l[0], l[2] SET l[9] = :2, l[4] = :1, l[1] = :5 | 'l':{'L':[{'N':'5'},{'N':'1'},{'N':'2'}]} |
            ADD n :1, z :2, ss :bc                        | 'n':{'N':'11'}, 'z':{'N':'2'}, 'ss':{'SS':['c','b','a']} |
            DELETE ss :bc, z :bc                          | 'ss':{'SS':['a']}                   |
            DELETE ss :ba ADD z :ba                       | 'z':{'SS':['a','b']}                | ss
            REMOVE s SET z = s                            | 'z':{'S':'hello'}                   | s
            """)
    void anUpdateChangesOnlyWhatItNames(String update, String changed, String removed) {
        Map<String, Value> expected = new HashMap<>(SampleItem.ITEM);
        expected.putAll(SampleItem.item(changed));
        expected.remove(removed);

        assertThat(SampleItem.update(update).applyTo(SampleItem.ITEM).item()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SET n = :1 SET s = :1           | The "SET" section can only be used once
            SET n = :1, n = :2              | Two document paths overlap with each other; must remove or rewrite one of these paths; path one: [n], path two: [n]
            SET m.x = :1 REMOVE m           | overlap with each other; must remove or rewrite one of these paths; path one: [m, x], path two: [m]
            SET m = :1 REMOVE m.x           | path one: [m], path two: [m, x]
            REMOVE l[0], l.x                | conflict with each other; must remove or rewrite one of these paths; path one: [l, [0]], path two: [l, x]
            SET n = :1 + :1 + :1            | Syntax error; token: "+"
            SET n = n + :a                  | operator or function: +, operand type: S
            SET n = size(s)                 | not allowed in an update expression; function: size
            SET l = list_append(l, :1)      | operator or function: list_append, operand type: N
            ADD l :list                     | operator: ADD, operand type: LIST
            DELETE n :1                     | operator: DELETE, operand type: NUMBER
            ADD n m.x                       | Syntax error; token: "m"
            SET n = absent                  | refers to an attribute that does not exist in the item
            SET n = s + :1                  | An operand in the update expression has an incorrect data type
            ADD ns :ba                      | An operand in the update expression has an incorrect data type
            SET absent.x = :1               | The document path provided in the update expression is invalid for update
            REMOVE m[0]                     | The document path provided in the update expression is invalid for update
            SET n = :huge + :huge           | Number overflow
            ADD n :tiny                     | more than 38 significant digits
            """)
    void aBadUpdateIsRefusedWithItsCause(String update, String cause) {
        assertThatThrownBy(() -> SampleItem.update(update).applyTo(SampleItem.ITEM))
                .isInstanceOf(Rejection.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aProjectionKeepsTheShapeOfWhatItFinds() {
        assertThat(SampleItem.projection("l[2].x, l[0], l[5], m.absent, absent, #s")
                        .select(SampleItem.ITEM))
                .isEqualTo(SampleItem.item("'l':{'L':[{'N':'1'},{'M':{'x':{'N':'2'}}}]}, 's':{'S':'hello'}"));
    }

    @Test
    void noExpressionIsLongOrDeepEnoughToOverflowTheStack() {
        assertThatThrownBy(() -> SampleItem.condition("(".repeat(4000))).hasMessageContaining("nested more than");
        assertThatThrownBy(() -> SampleItem.condition("NOT ".repeat(1000) + "n = :1"))
                .hasMessageContaining("nested more than");
        assertThatThrownBy(() -> SampleItem.condition("size(".repeat(800))).hasMessageContaining("nested more than");
        assertThatThrownBy(() -> SampleItem.condition("n = :1" + " ".repeat(4091)))
                .hasMessageContaining("expression size: 4097");
        assertThatThrownBy(() -> SampleItem.projection("m" + ".m".repeat(32)))
                .hasMessageContaining("too many nesting levels");
        assertThat(SampleItem.condition("n=:1 OR ".repeat(500) + "n=:10").holds(SampleItem.ITEM))
                .isTrue();
    }

    @Test
    void aLargeValueCannotBeUsedWithoutEnd() {
        Placeholders large = new Placeholders(null, Map.of(":v", new Value.Text("x".repeat(1 << 20))));

        assertThatThrownBy(() -> ConditionExpression.parse("ConditionExpression", "s IN (:v, :v, :v)", large))
                .hasMessageContaining("exceed 2 MB");
    }

    @Test
    void anUpdateCannotMultiplyAnItemBeyondItsLimits() {
        Map<String, Value> large = Map.of("l", new Value.ListOf(Collections.nCopies(150_000, new Value.Null())));
        Map<String, Value> deep = SampleItem.item("'m':{'M':{".repeat(31) + "}}".repeat(31));

        assertThatThrownBy(() -> SampleItem.update("SET l = " + "list_append(l, ".repeat(100) + "l" + ")".repeat(100))
                        .applyTo(large))
                .hasMessageContaining("Item size to update has exceeded");
        assertThatThrownBy(() -> SampleItem.update("SET a = l, b = l").applyTo(large))
                .hasMessageContaining("Item size to update has exceeded");
        assertThatThrownBy(() -> SampleItem.update("SET m.x = m").applyTo(deep)).hasMessageContaining("Nesting Levels");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                                    | Supplied AttributeValue is empty
            {'S':'a','N':'1'}                                     | more than one datatypes
            {'NULL':false}                                        | must have the value of true
            {'SS':[]}                                             | may not be empty
            {'NS':['1','1.0']}                                    | contains duplicates
            {'S':'\\ud83d'}                                       | half of a surrogate pair
            {'N':'NaN'}                                           | cannot be converted to a numeric value: NaN
            {'N':'\\u0661'}                                       | cannot be converted to a numeric value
            {'N':'1e99999999999'}                                 | cannot be converted to a numeric value
            {'N':'1e126'}                                         | Number overflow
            {'N':'1e-131'}                                        | Number underflow
            {'N':'100000000000000000000000000000000000001'}       | more than 38 significant digits
            """)
    void aBadValueIsRefusedWithItsCause(String value, String cause) {
        assertThatThrownBy(() -> SampleItem.item("'a':" + value))
                .isInstanceOf(Rejection.class)
                .hasMessageContaining(cause);
    }
}
