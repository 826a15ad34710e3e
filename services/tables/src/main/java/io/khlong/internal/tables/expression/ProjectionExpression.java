package io.khlong.internal.tables.expression;

import java.util.List;

/** Parses a list of paths. */
public final class ProjectionExpression {
    private static final String PARAMETER = "ProjectionExpression";

    private ProjectionExpression() {}

    public static PathTree parse(String source, Placeholders placeholders) {
        ExpressionTokens tokens = new ExpressionTokens(PARAMETER, source);
        List<Operand.Path> paths = tokens.separatedBy(",", new OperandParser(tokens, placeholders)::path);
        tokens.expectEnd();
        return PathTree.of(paths, PARAMETER);
    }
}
