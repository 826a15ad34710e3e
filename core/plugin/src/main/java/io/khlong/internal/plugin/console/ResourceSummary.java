package io.khlong.internal.plugin.console;

import io.khlong.internal.engine.machine.Address;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A resource as the page gets it. Its id is its ARN, and it has a title if its name is generated. */
public record ResourceSummary(
        String id,
        String kind,
        String name,
        Map<String, Long> numbers,
        @Nullable String trouble,
        @Nullable String title) {
    public static <S> ResourceSummary of(ResourceKind<S> kind, Address address, S status) {
        Map<String, Long> numbers = new LinkedHashMap<>();
        for (Measure<S> measure : kind.measures()) {
            Long value = measure.value().apply(status);
            if (value != null) {
                numbers.put(measure.key(), value);
            }
        }
        return new ResourceSummary(
                kind.arn(address), kind.name(), address.name(), numbers, kind.trouble(status), kind.title(status));
    }
}
