package io.khlong.internal.wire.json;

import io.khlong.internal.wire.shape.StructureShape;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.sym.PropertyNameMatcher;
import tools.jackson.core.util.Named;

/** For each structure of the APIs, what lets one format's parser find a member by the bytes of its name. */
final class MemberNames {
    private final TokenStreamFactory format;
    private final Map<StructureShape<?>, PropertyNameMatcher> matchers = new ConcurrentHashMap<>();

    MemberNames(TokenStreamFactory format) {
        this.format = format;
    }

    /** It gives a member's position. */
    PropertyNameMatcher of(StructureShape<?> shape) {
        PropertyNameMatcher known = matchers.get(shape);
        return known != null ? known : matchers.computeIfAbsent(shape, this::matcherOf);
    }

    private PropertyNameMatcher matcherOf(StructureShape<?> shape) {
        List<Named> names = shape.members().stream()
                .map(member -> Named.fromString(member.name()))
                .toList();
        return format.constructNameMatcher(names, false);
    }
}
