package io.khlong.internal.wire.shape;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.wire.text.Excerpt;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one request from a source, noting where it is so that a fault can be named. */
public final class ShapeReader {
    private static final int MAX_VIOLATIONS = 50;
    private static final String NOT_NULL = "Member must not be null";

    /** A member's name, a map's key, or with neither a position in a list. */
    private record Step(
            @Nullable Step parent, String member, @Nullable String key, int position) {}

    private final ShapeSource source;
    private final List<Violation> violations = new ArrayList<>(0);
    private @Nullable Step at;
    private int recursionDepth;

    public ShapeReader(ShapeSource source) {
        this.source = source;
    }

    public ShapeSource source() {
        return source;
    }

    public <T> T read(Shape<T> shape) {
        try {
            return shape.read(this);
        } catch (MalformedInputException e) {
            throw at == null ? e : new MalformedInputException("Cannot read " + path(at) + ": " + e.getMessage());
        }
    }

    /** The constraints that the request violates. The service decides which matter, and how to word the error. */
    public List<Violation> violations() {
        return violations;
    }

    /** Reads the member at the cursor. */
    public <T> T member(Member<T> member) {
        return within(new Step(at, member.name(), null, 0), member.shape());
    }

    /** The value that was read for a required member, or a placeholder after noting that there was none. */
    public <T> T required(Member<T> member, @Nullable T value) {
        if (value != null) {
            return value;
        }
        note(Violation.Kind.MISSING, new Step(at, member.name(), null, 0), "null", NOT_NULL);
        return member.shape().placeholder();
    }

    <T> T item(Shape<T> shape, int position) {
        return element(new Step(at, memberName(), null, position), shape);
    }

    <T> T entry(Shape<T> shape, String key) {
        return element(new Step(at, memberName(), key, 0), shape);
    }

    <T> T nested(Shape<T> shape) {
        if (++recursionDepth > RecursiveShape.MAX_DEPTH) {
            throw new MalformedInputException("it is nested more than " + RecursiveShape.MAX_DEPTH + " levels deep");
        }
        T value = shape.read(this);
        recursionDepth--;
        return value;
    }

    void violated(String value, String constraint) {
        note(Violation.Kind.OUT_OF_LIMITS, requireNonNull(at), value, constraint);
    }

    private <T> T element(Step step, Shape<T> shape) {
        if (source.isNull()) {
            note(Violation.Kind.NULL_ELEMENT, step, "null", NOT_NULL);
            return shape.placeholder();
        }
        return within(step, shape);
    }

    private <T> T within(Step step, Shape<T> shape) {
        at = step;
        T value = shape.read(this);
        at = step.parent();
        return value;
    }

    private String memberName() {
        return requireNonNull(at).member();
    }

    private void note(Violation.Kind kind, Step step, String value, String constraint) {
        // However many faults a service overlooks, they never crowd out the first of another kind.
        if (violations.size() < MAX_VIOLATIONS || violations.stream().noneMatch(known -> known.kind() == kind)) {
            violations.add(new Violation(kind, step.member(), path(step), value, constraint));
        }
    }

    private static String path(Step step) {
        String own;
        if (step.key() != null) {
            own = Excerpt.of(step.key()) + ".member";
        } else if (step.position() > 0) {
            own = step.position() + ".member";
        } else {
            own = Character.toLowerCase(step.member().charAt(0)) + step.member().substring(1);
        }
        return step.parent() == null ? own : path(step.parent()) + "." + own;
    }
}
