package io.khlong.internal.tables.item;

/** The types of an attribute, by their names in the API. */
public enum ValueType {
    S,
    N,
    B,
    SS,
    NS,
    BS,
    M,
    L,
    NULL,
    BOOL;

    /** Whether values of this type have an order, and so can be keys and members of sets. */
    public boolean isOrdered() {
        return this == S || this == N || this == B;
    }

    public boolean isSet() {
        return this == SS || this == NS || this == BS;
    }
}
