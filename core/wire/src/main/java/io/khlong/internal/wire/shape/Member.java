package io.khlong.internal.wire.shape;

import tools.jackson.core.io.SerializedString;

/**
 * A field of a structure.
 *
 * @param encodedName its name, which keeps its bytes once it has been written as JSON
 * @param queryName its name in Query parameters and XML
 * @param flattened whether a list or map repeats under that name, with no wrapper
 */
public record Member<T>(
        SerializedString encodedName, String queryName, boolean flattened, Location location, Shape<T> shape) {
    public Member(String name, String queryName, boolean flattened, Location location, Shape<T> shape) {
        this(new SerializedString(name), queryName, flattened, location, shape);
    }

    public String name() {
        return encodedName.getValue();
    }

    /** Where a REST protocol puts it, under its {@code queryName}. */
    public enum Location {
        BODY,
        /** An attribute of its structure's XML element. */
        ATTRIBUTE,
        /** The whole body. */
        PAYLOAD,
        HEADER,
        /** A map, with a header for each key. The name is their prefix. */
        HEADERS,
        QUERYSTRING,
        URI
    }
}
