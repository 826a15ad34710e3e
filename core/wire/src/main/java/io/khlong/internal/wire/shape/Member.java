package io.khlong.internal.wire.shape;

/**
 * A field of a structure.
 *
 * @param queryName its name in Query parameters and XML
 * @param flattened whether a list or map repeats under that name, with no wrapper
 */
public record Member<T>(String name, String queryName, boolean flattened, Location location, Shape<T> shape) {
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
