package io.khlong.internal.codegen;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Generates a service's constants: how it is recognised, its errors, and its operations. */
final class ServiceSource {
    private final ApiModel model;
    private final Types types;

    ServiceSource(ApiModel model, Types types) {
        this.model = model;
        this.types = types;
    }

    List<TypeSpec> generate() {
        Map<String, ApiModel.RouteFacts> routes = model.routes();
        return routes == null
                ? List.of(service(), errors(), operations())
                : List.of(service(), errors(), operations(), routes(routes));
    }

    private TypeSpec routes(Map<String, ApiModel.RouteFacts> routes) {
        ClassName type = ClassName.get("io.khlong.internal.wire.rest", "RestRoute");
        CodeBlock all = routes.entrySet().stream()
                .map(route -> CodeBlock.of(
                        "new $T($S, $S, $L, $L, $L, $L)",
                        type,
                        route.getKey(),
                        route.getValue().method(),
                        texts(Stream.of(route.getValue().path().split("/", -1))
                                .filter(segment -> !segment.isEmpty())
                                .toList()),
                        texts(route.getValue().query()),
                        texts(route.getValue().headers()),
                        route.getValue().status()))
                .collect(CodeBlock.joining(",\n"));
        return holder("Routes")
                .addField(constant(
                        ParameterizedTypeName.get(ClassName.get(List.class), type),
                        "ALL",
                        CodeBlock.of("$T.of($L)", List.class, all)))
                .build();
    }

    private static CodeBlock texts(List<String> texts) {
        return CodeBlock.of(
                "$T.of($L)",
                List.class,
                texts.stream().map(text -> CodeBlock.of("$S", text)).collect(CodeBlock.joining(", ")));
    }

    private TypeSpec service() {
        ApiModel.Service service = model.service();
        ClassName type = Types.wireAws("ServiceModel");
        CodeBlock value = CodeBlock.of(
                "new $T($S, $S, $S, $S, $S)",
                type,
                service.signingName(),
                service.apiVersion(),
                service.targetPrefix(),
                service.jsonVersion(),
                service.xmlNamespace());
        return holder("Model").addField(constant(type, "SERVICE", value)).build();
    }

    private TypeSpec errors() {
        TypeSpec.Builder holder = holder("Errors");
        ClassName type = Types.wireAws("ErrorCode");
        model.errors()
                .forEach((name, error) -> holder.addField(constant(
                        type,
                        Names.constant(name.replaceFirst("Exception$", "")),
                        CodeBlock.of("new $T($S, $S, $L)", type, name, error.queryCode(), error.status()))));
        return holder.build();
    }

    private TypeSpec operations() {
        TypeSpec.Builder holder = holder("Operations");
        ClassName type = Types.wireAws("Operation");
        model.operations().forEach((name, operation) -> {
            ClassName input = types.structure(operation.input());
            ClassName output =
                    operation.output() == null ? Types.wireShape("NoOutput") : types.structure(operation.output());
            holder.addField(constant(
                    ParameterizedTypeName.get(type, input, output),
                    Names.constant(name),
                    CodeBlock.of("new $T<>($S, $T.SHAPE, $T.SHAPE)", type, name, input, output)));
        });
        return holder.build();
    }

    private TypeSpec.Builder holder(String suffix) {
        return TypeSpec.classBuilder(types.holderName(suffix))
                .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(Modifier.PRIVATE)
                        .build());
    }

    private static FieldSpec constant(TypeName type, String name, CodeBlock value) {
        return FieldSpec.builder(type, name, Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
                .initializer(value)
                .build();
    }
}
