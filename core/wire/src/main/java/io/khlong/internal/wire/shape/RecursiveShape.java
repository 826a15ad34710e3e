package io.khlong.internal.wire.shape;

import java.util.function.Supplier;

/** Stands for a structure that can contain itself, and whose codec therefore does not exist yet when it is named. */
public record RecursiveShape<T>(Supplier<StructureShape<T>> target) implements Shape<T> {
    /** It bounds the stack in every protocol. It is above any service's own limit, so that the service words that error. */
    public static final int MAX_DEPTH = 48;

    @Override
    public T read(ShapeReader in) {
        return in.nested(target.get());
    }

    @Override
    public void write(ShapeSink out, T value) {
        target.get().write(out, value);
    }

    @Override
    public T placeholder() {
        return target.get().placeholder();
    }
}
