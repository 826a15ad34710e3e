package io.khlong.internal.wire.shape;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A structure's own string members by name, for code that treats many operations' inputs alike. */
public final class TextMembers {
    private TextMembers() {}

    /** Null if the structure has no such member, or it is not set. */
    public static <T> @Nullable String get(StructureShape<T> shape, T value, String name) {
        if (shape.indexOf(name) < 0) {
            return null;
        }
        List<String> found = new ArrayList<>(1);
        forEach(shape, value, (member, given) -> {
            if (given instanceof String text && member.name().equals(name)) {
                found.add(text);
            }
        });
        return found.isEmpty() ? null : found.get(0);
    }

    /** Those that are set, in a map that the caller may change. */
    public static <T> Map<String, String> all(StructureShape<T> shape, T value) {
        Map<String, String> texts = new HashMap<>();
        forEach(shape, value, (member, given) -> {
            if (given instanceof String text) {
                texts.put(member.name(), text);
            }
        });
        return texts;
    }

    /** Visits each member that is set, of whatever type. */
    public static <T> void forEach(StructureShape<T> shape, T value, BiConsumer<Member<?>, Object> visitor) {
        shape.writeMembers(new Picker(visitor), value);
    }

    /** It descends into no member, so nothing but {@link #member} is ever called. */
    private record Picker(BiConsumer<Member<?>, Object> visitor) implements ShapeSink {
        @Override
        public <T> void member(Member<T> member, @Nullable T value) {
            if (value != null) {
                visitor.accept(member, value);
            }
        }

        @Override
        public <T> void structure(StructureShape<T> shape, T value) {}

        @Override
        public <T> void list(ListShape<T> shape, List<T> items) {}

        @Override
        public <V> void map(MapShape<V> shape, Map<String, V> entries) {}

        @Override
        public void string(String value) {}

        @Override
        public void integer(long value) {}

        @Override
        public void decimal(double value) {}

        @Override
        public void bool(boolean value) {}

        @Override
        public void blob(byte[] value) {}

        @Override
        public void timestamp(Instant value) {}
    }
}
