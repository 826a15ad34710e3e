package io.khlong.internal.wire.query;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.shape.Member;
import io.khlong.internal.wire.shape.StructureShape;
import io.khlong.internal.wire.shape.TextualSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks a request in the Query protocol. */
public final class QuerySource extends TextualSource {
    private static final Parameters ABSENT = new Parameters();

    /** A structure, list or map that has been entered. */
    private static final class Level {
        Parameters node = ABSENT;
        List<Parameters> elements = List.of();
        String keyName = "";
        String valueName = "";
        int next;
    }

    private final Deque<Level> levels = new ArrayDeque<>();
    private Parameters current;
    private boolean flattened;

    public QuerySource(Parameters parameters) {
        current = parameters;
    }

    @Override
    public void enterStructure() {
        enter().node = current;
    }

    @Override
    public int nextMember(StructureShape<?> shape) {
        Level level = levels.element();
        while (level.next < shape.members().size()) {
            Member<?> member = shape.members().get(level.next++);
            Parameters found = level.node.child(member.queryName());
            if (found == null) {
                // Clients built from the JSON model, and many written by hand, use the member's own name.
                found = level.node.child(member.name());
            }
            if (found != null) {
                current = found;
                flattened = member.flattened();
                return level.next - 1;
            }
        }
        levels.pop();
        return -1;
    }

    @Override
    public void enterList(String itemName) {
        List<Parameters> items = elements(itemName);
        String lone = current.value();
        // A flattened list of one may leave out its number. An empty value is how SDKs send an empty list.
        enter().elements = items.isEmpty() && flattened && lone != null && !lone.isEmpty() ? List.of(current) : items;
    }

    @Override
    public boolean nextItem() {
        Level level = levels.element();
        if (level.next == level.elements.size()) {
            levels.pop();
            return false;
        }
        current = level.elements.get(level.next++);
        flattened = false;
        return true;
    }

    @Override
    public void enterMap(String keyName, String valueName) {
        List<Parameters> entries = elements("entry");
        Level level = enter();
        level.elements = entries.isEmpty() && current.child(keyName) != null ? List.of(current) : entries;
        level.keyName = keyName;
        level.valueName = valueName;
    }

    @Override
    public @Nullable String nextKey() {
        Level level = levels.element();
        if (!nextItem()) {
            return null;
        }
        String key = current.get(level.keyName);
        if (key == null) {
            throw new MalformedInputException("entry " + level.next + " has no " + level.keyName);
        }
        current = requireNonNullElse(current.child(level.valueName), ABSENT);
        return key;
    }

    private List<Parameters> elements(String wrapperName) {
        Parameters wrapper = current.child(wrapperName);
        return (wrapper == null ? current : wrapper).numbered();
    }

    private Level enter() {
        Level level = new Level();
        levels.push(level);
        return level;
    }

    @Override
    public boolean isNull() {
        return current == ABSENT;
    }

    @Override
    public String readString() {
        String value = current.value();
        if (value == null) {
            throw new MalformedInputException("expected a value");
        }
        return value;
    }
}
