package io.khlong.internal.codegen;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import io.khlong.internal.codegen.ApiModel.MemberFacts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import javax.lang.model.element.Modifier;

/** Generates the record for one structure, with its builder and its codec. */
final class StructureSource {
    private final Types types;
    private final ClassName record;
    private final ClassName builder;
    private final List<Field> fields = new ArrayList<>();

    StructureSource(ApiModel model, Types types, String name, boolean onlyWritten) {
        this.types = types;
        this.record = types.structure(name);
        this.builder = record.nestedClass("Builder");
        requireNonNull(model.shape(name).members()).forEach((member, facts) -> {
            // AWS leaves some empty lists out of its replies although the model requires them.
            boolean omissible = onlyWritten && model.shape(facts.shape()).type().equals("list");
            fields.add(new Field(member, facts, types.javaType(facts.shape()), facts.required() != null && !omissible));
        });
    }

    TypeSpec generate() {
        MethodSpec.Builder components = MethodSpec.constructorBuilder();
        TypeSpec.Builder type = TypeSpec.recordBuilder(record).addModifiers(Modifier.PUBLIC);
        for (Field field : fields) {
            components.addParameter(field.type(), field.variable());
            type.addField(memberConstant(field));
        }
        return type.recordConstructor(components.build())
                .addField(FieldSpec.builder(shapeType(), "SHAPE", Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL)
                        .initializer("new $T()", record.nestedClass("Codec"))
                        .build())
                .addMethod(MethodSpec.methodBuilder("builder")
                        .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
                        .returns(builder)
                        .addStatement("return new $T()", builder)
                        .build())
                .addMethod(toBuilder())
                .addType(builderClass())
                .addType(codecClass())
                .build();
    }

    private FieldSpec memberConstant(Field field) {
        ClassName member = Types.wireShape("Member");
        MemberFacts facts = field.facts();
        return FieldSpec.builder(ParameterizedTypeName.get(member, field.boxedType()), field.constant())
                .addModifiers(Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL)
                .initializer(
                        "new $T<>($S, $S, $L, $T.$L, $L)",
                        member,
                        field.name(),
                        requireNonNullElse(facts.queryName(), field.name()),
                        facts.flattened() != null,
                        member.nestedClass("Location"),
                        requireNonNullElse(facts.location(), "body").toUpperCase(Locale.ROOT),
                        types.codec(facts.shape()))
                .build();
    }

    private MethodSpec toBuilder() {
        CodeBlock.Builder chain = CodeBlock.builder().add("return builder()");
        fields.forEach(field -> chain.add(".$1N($1N)", field.variable()));
        return MethodSpec.methodBuilder("toBuilder")
                .addModifiers(Modifier.PUBLIC)
                .returns(builder)
                .addStatement(chain.build())
                .build();
    }

    private TypeSpec builderClass() {
        TypeSpec.Builder type =
                TypeSpec.classBuilder(builder).addModifiers(Modifier.PUBLIC, Modifier.STATIC, Modifier.FINAL);
        for (Field field : fields) {
            type.addField(field.nullableType(), field.variable(), Modifier.PRIVATE)
                    .addMethod(MethodSpec.methodBuilder(field.variable())
                            .addModifiers(Modifier.PUBLIC)
                            .returns(builder)
                            .addParameter(field.type(), "value")
                            .addStatement("this.$N = value", field.variable())
                            .addStatement("return this")
                            .build());
        }
        if (fields.stream().anyMatch(field -> field.name().equals("ChecksumCRC32"))) {
            type.addMethod(textSetter());
        }
        CodeBlock built = construct(field -> field.required()
                ? CodeBlock.of("$T.requireNonNull($N, $S)", Objects.class, field.variable(), field.name())
                : CodeBlock.of("$N", field.variable()));
        return type.addMethod(MethodSpec.methodBuilder("build")
                        .addModifiers(Modifier.PUBLIC)
                        .returns(record)
                        .addStatement(built)
                        .build())
                .build();
    }

    /** S3's shapes have a member for each kind of checksum, which a handler picks by name. */
    private MethodSpec textSetter() {
        MethodSpec.Builder set = MethodSpec.methodBuilder("text")
                .addModifiers(Modifier.PUBLIC)
                .returns(builder)
                .addParameter(String.class, "member")
                .addParameter(String.class, "value")
                .beginControlFlow("switch (member)");
        fields.stream()
                .filter(field -> field.boxedType().equals(ClassName.get(String.class)))
                .forEach(field -> set.addStatement("case $S -> this.$N = value", field.name(), field.variable()));
        return set.addStatement("default -> throw new $T(member)", IllegalArgumentException.class)
                .endControlFlow()
                .addStatement("return this")
                .build();
    }

    private TypeSpec codecClass() {
        MethodSpec.Builder write = override("writeMembers")
                .addParameter(Types.wireShape("ShapeSink"), "out")
                .addParameter(record, "value");
        // XML has an element's attributes before its children.
        fields.stream()
                .sorted(Comparator.comparing(
                        field -> !"attribute".equals(field.facts().location())))
                .forEach(field -> write.addStatement("out.member($N, value.$N())", field.constant(), field.variable()));
        CodeBlock placeholder = construct(field ->
                field.required() ? CodeBlock.of("$N.shape().placeholder()", field.constant()) : CodeBlock.of("null"));
        return TypeSpec.classBuilder("Codec")
                .addModifiers(Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL)
                .superclass(shapeType())
                .addMethod(MethodSpec.constructorBuilder()
                        .addStatement(
                                "super($T.of($L))", List.class, each(field -> CodeBlock.of("$N", field.constant())))
                        .build())
                .addMethod(read())
                .addMethod(write.build())
                .addMethod(override("placeholder")
                        .returns(record)
                        .addStatement(placeholder)
                        .build())
                .build();
    }

    private MethodSpec read() {
        MethodSpec.Builder read = override("read").returns(record).addParameter(Types.wireShape("ShapeReader"), "in");
        fields.forEach(field -> read.addStatement("$T $N = null", field.boxedType(), field.variable()));
        read.addStatement("in.source().enterStructure()")
                .beginControlFlow(
                        "for (int i = in.source().nextMember(this); i >= 0; i = in.source().nextMember(this))")
                .beginControlFlow("switch (i)");
        for (int i = 0; i < fields.size(); i++) {
            read.addStatement(
                    "case $L -> $N = in.member($N)",
                    i,
                    fields.get(i).variable(),
                    fields.get(i).constant());
        }
        return read.addStatement("default -> throw new $T(i)", IndexOutOfBoundsException.class)
                .endControlFlow()
                .endControlFlow()
                .addStatement(construct(field -> field.required()
                        ? CodeBlock.of("in.required($N, $N)", field.constant(), field.variable())
                        : CodeBlock.of("$N", field.variable())))
                .build();
    }

    private CodeBlock construct(Function<Field, CodeBlock> argument) {
        return CodeBlock.of("return new $T($L)", record, each(argument));
    }

    private CodeBlock each(Function<Field, CodeBlock> part) {
        return fields.stream().map(part).collect(CodeBlock.joining(",$W"));
    }

    private TypeName shapeType() {
        return ParameterizedTypeName.get(Types.wireShape("StructureShape"), record);
    }

    private static MethodSpec.Builder override(String name) {
        return MethodSpec.methodBuilder(name).addAnnotation(Override.class).addModifiers(Modifier.PUBLIC);
    }
}
