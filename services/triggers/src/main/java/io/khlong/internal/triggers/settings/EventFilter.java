package io.khlong.internal.triggers.settings;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.filter.Fields;
import io.khlong.internal.filter.FilterPolicy;
import io.khlong.internal.filter.InvalidPolicyException;
import io.khlong.internal.kit.JsonDocuments;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.node.ObjectNode;

/** A trigger's filter criteria. A record passes if any pattern matches it, or there is none. */
public record EventFilter(List<FilterPolicy> patterns) {
    private static final int MAX_PATTERNS = 10;

    static EventFilter of(List<String> texts) {
        if (texts.size() > MAX_PATTERNS) {
            throw TriggerError.INVALID_PARAMETER.because(
                    "FilterCriteria can have at most " + MAX_PATTERNS + " filters.");
        }
        return new EventFilter(texts.stream().map(EventFilter::compile).toList());
    }

    private static FilterPolicy compile(String text) {
        ObjectNode pattern = JsonDocuments.parseObject(text);
        if (pattern == null) {
            throw invalid("It is not a JSON object");
        }
        try {
            return FilterPolicy.compilePattern(pattern);
        } catch (InvalidPolicyException e) {
            throw invalid(e.getMessage());
        }
    }

    private static Rejection invalid(@Nullable String reason) {
        return TriggerError.INVALID_PARAMETER.because("Invalid filter pattern definition. " + reason + ".");
    }

    /** The function makes the record, given which members of its payload are wanted. */
    public boolean passes(Function<Predicate<String>, ObjectNode> record) {
        if (patterns.isEmpty()) {
            return true;
        }
        try {
            Fields fields = Fields.ofDocument(
                    record.apply(name -> patterns.stream().anyMatch(pattern -> pattern.looksAt(name))));
            return patterns.stream().anyMatch(pattern -> pattern.matches(fields));
        } catch (StreamConstraintsException e) {
            // What fails a filter is deleted, so a payload that cannot be judged is left to the function.
            return true;
        }
    }

    public long heapBytes() {
        return patterns.stream().mapToLong(FilterPolicy::heapBytes).sum();
    }
}
