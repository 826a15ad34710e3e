package io.khlong.internal.engine.machine;

/** A machine that holds an account's data. */
public interface Storing {
    /** The size of its messages, records, objects or items, without the store's overhead. It is quick, and reads nothing. */
    long storedBytes();

    /** Whose they are. */
    default String ownerAt(Address address) {
        return address.account();
    }
}
