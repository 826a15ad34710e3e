package io.khlong.internal.engine.store;

/** The top level of the store's layout. No key names a partition. */
public final class Keyspace {
    /** The version of the whole layout. */
    public static final Key FORMAT = Key.of('F');

    /** The clock's offset, and the latest time that it showed. */
    public static final Key CLOCK = Key.of('C');

    /** A root record for each state machine, by address. Recovery starts from these. */
    public static final Key ROOTS = Key.of('R');

    /** Which keys the values are encrypted with. A plain store has nothing here. */
    public static final Key ENCRYPTION = Key.of('K');

    /** Present while an import fills the store. */
    public static final Key UNFINISHED_IMPORT = Key.of('M');

    /** The bounds of everything. A store may keep rows of its own above the end. */
    public static final Key FIRST = Key.wrap(new byte[] {0});

    public static final Key END = Key.wrap(new byte[] {(byte) 0xFF});

    private static final Key INDEXES = Key.of('I');
    private static final Key RESOURCES = Key.of('D');

    private Keyspace() {}

    /** An index that listings scan. Each row is written by the one resource that it describes. */
    public static Key index(String name) {
        return INDEXES.text(name);
    }

    /** Everything else that a resource stores. */
    public static Key resource(long id) {
        return RESOURCES.number(id);
    }
}
