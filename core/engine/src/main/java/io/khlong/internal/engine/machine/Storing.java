package io.khlong.internal.engine.machine;

import java.util.function.ObjLongConsumer;

/** A machine that holds an account's data. */
public interface Storing {
    /** After an account, it makes the key under which the part of its bytes that is in tables is reported as well. */
    String IN_TABLES = "/tables";

    /** The size of its messages, records, objects or items, without the store's overhead. It is quick, and reads nothing. */
    long storedBytes();

    /** Whose they are. */
    default String ownerAt(Address address) {
        return address.account();
    }

    /** Gives each account's part, for a machine that has more to say than one number. */
    default void reportTo(ObjLongConsumer<String> bytesByAccount, Address address) {
        bytesByAccount.accept(ownerAt(address), storedBytes());
    }
}
