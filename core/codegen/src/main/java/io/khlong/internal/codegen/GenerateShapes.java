package io.khlong.internal.codegen;

import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.TypeSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The build step that turns a module's API model into records and codecs. */
public final class GenerateShapes {
    private GenerateShapes() {}

    /** Arguments: the model, the folder for the sources, and the module's artifact id. */
    public static void main(String[] args) throws IOException {
        ApiModel model = ApiModel.JSON.readValue(Path.of(args[0]), ApiModel.class);
        Types names = new Types(model, args[2].replaceFirst("^khlong-", ""));
        String packageName = names.packageName();
        Path folder = Files.createDirectories(Path.of(args[1], packageName.replace('.', '/')));
        Set<Path> current = new HashSet<>();
        for (TypeSpec type : generate(model, names)) {
            String source = JavaFile.builder(packageName, type)
                    .addFileComment("Generated from src/main/model/api.json. Do not edit.")
                    .skipJavaLangImports(true)
                    .indent("    ")
                    .build()
                    .toString();
            Path file = folder.resolve(type.name() + ".java");
            current.add(file);
            // An untouched file spares the module a recompilation.
            if (!Files.exists(file) || !Files.readString(file).equals(source)) {
                Files.writeString(file, source);
            }
        }
        try (Stream<Path> files = Files.list(folder)) {
            for (Path stale : files.filter(file -> !current.contains(file)).toList()) {
                Files.delete(stale);
            }
        }
    }

    private static List<TypeSpec> generate(ApiModel model, Types names) {
        Set<String> read = new HashSet<>();
        model.operations().values().forEach(operation -> model.addReachable(operation.input(), read));
        List<TypeSpec> types = new ArrayList<>(new ServiceSource(model, names).generate());
        model.shapes().forEach((name, shape) -> {
            if (shape.members() != null) {
                types.add(new StructureSource(model, names, name, !read.contains(name)).generate());
            }
        });
        return types;
    }
}
