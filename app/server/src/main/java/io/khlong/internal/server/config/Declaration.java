package io.khlong.internal.server.config;

import io.khlong.internal.plugin.config.Applier;
import io.khlong.internal.plugin.config.ConfigNode;
import io.khlong.internal.plugin.config.ConfigScope;
import io.khlong.internal.plugin.config.Declared;
import io.khlong.internal.plugin.config.DeclaredKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One resource, as the config file has it. */
public record Declaration(DeclaredKind kind, ConfigScope scope, ConfigNode node, Declared resource) {
    /** One step of one resource. It is {@code last} if the resource is then as declared. */
    public record Step(Declaration of, Consumer<Applier> action, boolean last) {}

    /** In the order in which to take them. Those that can destroy data come after all others. */
    public static List<Step> stepsOf(List<Declaration> declarations) {
        Map<DeclaredKind, List<Declaration>> byKind = declarations.stream()
                .collect(Collectors.groupingBy(Declaration::kind, LinkedHashMap::new, Collectors.toList()));
        List<Step> steps = new ArrayList<>();
        for (List<Declaration> ofKind : byKind.values()) {
            for (int step = 0; step < ofKind.get(0).resource.steps().size(); step++) {
                for (Declaration each : ofKind) {
                    steps.add(new Step(each, each.resource.steps().get(step), false));
                }
            }
        }
        declarations.forEach(each -> steps.add(new Step(each, each.resource::applyExpiry, true)));
        return steps;
    }

    public String arn() {
        return scope.arnOf(kind.key(), node.key());
    }

    public String label() {
        return kind.noun() + " '" + node.key() + "'";
    }
}
