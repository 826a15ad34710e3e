package io.khlong.internal.codegen;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import io.khlong.internal.codegen.ApiModel.MemberFacts;
import io.khlong.internal.codegen.ApiModel.ShapeFacts;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** For each shape of a model: its Java type, and the expression that makes its codec. */
final class Types {
    private final ApiModel model;
    private final String module;

    /** The module is the service's folder, such as {@code tables}. It names the package and the classes of constants. */
    Types(ApiModel model, String module) {
        this.model = model;
        this.module = module;
    }

    static ClassName wireShape(String name) {
        return ClassName.get("io.khlong.internal.wire.shape", name);
    }

    static ClassName wireAws(String name) {
        return ClassName.get("io.khlong.internal.wire.aws", name);
    }

    String packageName() {
        return "io.khlong.internal." + module + ".model";
    }

    /** The name of a class of constants, such as {@code SqsOperations}. */
    String holderName(String suffix) {
        return Names.capitalized(module) + suffix;
    }

    ClassName structure(String name) {
        return ClassName.get(packageName(), Names.type(name));
    }

    /** Boxed, where the type has a primitive form. */
    TypeName javaType(String name) {
        ShapeFacts shape = model.shape(name);
        return switch (shape.type()) {
            case "structure" -> structure(name);
            case "list" -> ParameterizedTypeName.get(ClassName.get(List.class), valueType(shape));
            case "map" ->
                ParameterizedTypeName.get(ClassName.get(Map.class), ClassName.get(String.class), valueType(shape));
            case "blob" -> ArrayTypeName.of(TypeName.BYTE);
            case "timestamp" -> ClassName.get(Instant.class);
            default -> ClassName.get("java.lang", Names.capitalized(shape.type()));
        };
    }

    CodeBlock codec(String name) {
        ShapeFacts shape = model.shape(name);
        ClassName scalar = wireShape("Scalars").nestedClass("Of" + Names.capitalized(shape.type()));
        return switch (shape.type()) {
            case "structure" ->
                model.isRecursive(name)
                        ? CodeBlock.of("new $T<>(() -> $T.SHAPE)", wireShape("RecursiveShape"), structure(name))
                        : CodeBlock.of("$T.SHAPE", structure(name));
            case "list" -> listCodec(shape, requireNonNull(shape.value()));
            case "map" -> mapCodec(shape, requireNonNull(shape.key()), requireNonNull(shape.value()));
            case "boolean", "timestamp" -> CodeBlock.of("new $T()", scalar);
            default -> CodeBlock.of("new $T($L)", scalar, limits(shape));
        };
    }

    private TypeName valueType(ShapeFacts collection) {
        return javaType(requireNonNull(collection.value()).shape());
    }

    private CodeBlock listCodec(ShapeFacts list, MemberFacts item) {
        return CodeBlock.of(
                "new $T<>($L, $S, $L)",
                wireShape("ListShape"),
                codec(item.shape()),
                requireNonNullElse(item.queryName(), "member"),
                limits(list));
    }

    private CodeBlock mapCodec(ShapeFacts map, MemberFacts key, MemberFacts value) {
        return CodeBlock.of(
                "new $T<>($L, $S, $L, $S, $L)",
                wireShape("MapShape"),
                limits(model.shape(key.shape())),
                requireNonNullElse(key.queryName(), "key"),
                codec(value.shape()),
                requireNonNullElse(value.queryName(), "value"),
                limits(map));
    }

    private static CodeBlock limits(ShapeFacts shape) {
        if (shape.min() == null && shape.max() == null && shape.pattern() == null && shape.allowed() == null) {
            return CodeBlock.of("$T.NONE", wireShape("Limits"));
        }
        CodeBlock allowed = requireNonNullElse(shape.allowed(), List.<String>of()).stream()
                .map(value -> CodeBlock.of("$S", value))
                .collect(CodeBlock.joining(", "));
        return CodeBlock.of(
                "new $T($LL, $LL, $L, $T.of($L), $L)",
                wireShape("Limits"),
                String.valueOf(requireNonNullElse(shape.min(), Long.MIN_VALUE)),
                String.valueOf(requireNonNullElse(shape.max(), Long.MAX_VALUE)),
                shape.pattern() == null ? "null" : CodeBlock.of("$T.compile($S)", Pattern.class, shape.pattern()),
                List.class,
                allowed,
                shape.sensitive() != null);
    }
}
