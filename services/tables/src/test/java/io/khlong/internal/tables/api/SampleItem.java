package io.khlong.internal.tables.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.tables.expression.ConditionExpression;
import io.khlong.internal.tables.expression.ItemCondition;
import io.khlong.internal.tables.expression.ItemUpdate;
import io.khlong.internal.tables.expression.PathTree;
import io.khlong.internal.tables.expression.Placeholders;
import io.khlong.internal.tables.expression.ProjectionExpression;
import io.khlong.internal.tables.expression.UpdateExpression;
import io.khlong.internal.tables.item.Value;
import io.khlong.internal.tables.model.AttributeValue;
import io.khlong.internal.wire.json.Json;
import java.util.Map;

/** An item with every type of value, and placeholders to go with it. */
final class SampleItem {
    static final Map<String, Value> ITEM = item("""
            's':{'S':'hello'}, 'n':{'N':'10'}, 'b':{'B':'AAEC'}, 'yes':{'BOOL':true}, 'nothing':{'NULL':true},
            'ss':{'SS':['a','b']}, 'ns':{'NS':['1','2']}, 'emoji':{'S':'\\ud83d\\ude00'},
            'l':{'L':[{'N':'1'},{'S':'a'},{'M':{'x':{'N':'2'}}}]}, 'm':{'M':{'x':{'N':'1'},'a.b':{'S':'a'}}}""");

    private static final Map<String, String> NAMES = Map.of("#dot", "a.b", "#s", "s");
    static final Map<String, Value> VALUES = item("""
            ':1':{'N':'1'}, ':2':{'N':'2'}, ':5':{'N':'5'}, ':10':{'N':'1.00e1'}, ':a':{'S':'a'}, ':he':{'S':'he'},
            ':ell':{'S':'ell'}, ':SS':{'S':'SS'}, ':b01':{'B':'AAE='}, ':b12':{'B':'AQI='}, ':ba':{'SS':['b','a']},
            ':bc':{'SS':['b','c']}, ':list':{'L':[{'N':'5'}]}, ':true':{'BOOL':true}, ':private':{'S':'\\ue000'},
            ':huge':{'N':'9.9999999999999999999999999999999999999e125'}, ':tiny':{'N':'1e-40'}""");

    private SampleItem() {}

    /** From the API's JSON, with single quotes and without the outer braces. */
    static Map<String, Value> item(String attributes) {
        byte[] json = ("{'M':{" + attributes + "}}").replace('\'', '"').getBytes(UTF_8);
        return AttributeValues.readItem(
                Json.read(json, AttributeValue.SHAPE).value().m());
    }

    static ItemCondition condition(String expression) {
        return ConditionExpression.parse("ConditionExpression", expression, new Placeholders(NAMES, VALUES));
    }

    static ItemUpdate update(String expression) {
        return UpdateExpression.parse(expression, new Placeholders(NAMES, VALUES));
    }

    static PathTree projection(String expression) {
        return ProjectionExpression.parse(expression, new Placeholders(NAMES, VALUES));
    }
}
