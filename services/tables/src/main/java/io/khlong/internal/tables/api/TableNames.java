package io.khlong.internal.tables.api;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.table.Tables;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.shape.Violation;
import io.khlong.internal.wire.text.Alphabet;
import io.khlong.internal.wire.text.Excerpt;
import java.util.List;

/** Finds the table that a request means. Wherever the API takes a name it takes an ARN too. */
final class TableNames {
    private static final Alphabet NAME = Alphabet.IDENTIFIER.with(".");
    private static final int MIN_LENGTH = 3;
    private static final int MAX_LENGTH = 255;

    private TableNames() {}

    static Address resolve(String nameOrArn, Caller caller) {
        return nameOrArn.startsWith("arn:")
                ? ofArn(nameOrArn)
                : Tables.address(caller.account(), caller.region(), checked(nameOrArn));
    }

    static Address ofArn(String text) {
        Arn arn = Arn.parse(text);
        if (arn == null
                || !arn.service().equals(Tables.SERVICE)
                || !arn.resource().startsWith(Tables.RESOURCE_PREFIX)
                || !Caller.isAccountId(arn.account())
                || !Caller.isRegionName(arn.region())) {
            throw TableError.VALIDATION.because("Invalid TableArn: " + Excerpt.of(text) + " is not the ARN of a table");
        }
        return Tables.address(
                arn.account(), arn.region(), checked(arn.resource().substring(Tables.RESOURCE_PREFIX.length())));
    }

    private static String checked(String name) {
        String constraint;
        if (name.length() < MIN_LENGTH) {
            constraint = "have length greater than or equal to " + MIN_LENGTH;
        } else if (name.length() > MAX_LENGTH) {
            constraint = "have length less than or equal to " + MAX_LENGTH;
        } else if (!NAME.spells(name)) {
            constraint = "satisfy regular expression pattern: [a-zA-Z0-9_.-]+";
        } else {
            return name;
        }
        throw TableError.VALIDATION.because(Violation.describe(List.of(new Violation(
                Violation.Kind.OUT_OF_LIMITS,
                "TableName",
                "tableName",
                "'" + Excerpt.of(name) + "'",
                "Member must " + constraint))));
    }
}
