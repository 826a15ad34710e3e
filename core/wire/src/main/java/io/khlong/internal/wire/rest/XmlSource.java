package io.khlong.internal.wire.rest;

import io.khlong.internal.wire.shape.Member;
import io.khlong.internal.wire.shape.StructureShape;
import io.khlong.internal.wire.shape.TextualSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks a tree of elements. A map's keys are the names of its children. */
final class XmlSource extends TextualSource {
    /** A structure, list or map that has been entered. */
    private static final class Level {
        final XmlElement element;
        final List<XmlElement> items;
        int next;

        Level(XmlElement element, List<XmlElement> items) {
            this.element = element;
            this.items = items;
        }
    }

    private final Deque<Level> levels = new ArrayDeque<>();
    private XmlElement current;

    /** The items of the list at the cursor, if they stand in its structure with no wrapper. */
    private @Nullable List<XmlElement> flattened;

    XmlSource(XmlElement root) {
        current = root;
    }

    @Override
    public void enterStructure() {
        levels.push(new Level(current, List.of()));
    }

    @Override
    public int nextMember(StructureShape<?> shape) {
        Level level = levels.element();
        while (level.next < shape.members().size()) {
            Member<?> member = shape.members().get(level.next++);
            List<XmlElement> found = level.element.named(member.queryName());
            if (!found.isEmpty()) {
                current = found.get(0);
                flattened = member.flattened() ? found : null;
                return level.next - 1;
            }
        }
        levels.pop();
        return -1;
    }

    @Override
    public void enterList(String itemName) {
        levels.push(new Level(current, flattened == null ? current.children() : flattened));
    }

    @Override
    public boolean nextItem() {
        Level level = levels.element();
        if (level.next == level.items.size()) {
            levels.pop();
            return false;
        }
        current = level.items.get(level.next++);
        flattened = null;
        return true;
    }

    @Override
    public void enterMap(String keyName, String valueName) {
        enterList(keyName);
    }

    @Override
    public @Nullable String nextKey() {
        return nextItem() ? current.name() : null;
    }

    @Override
    public boolean isNull() {
        return false;
    }

    @Override
    public String readString() {
        return current.text();
    }
}
