package io.khlong.internal.store.rocksdb;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.Write;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/**
 * How much of the journal RocksDB has. It is a row of every batch, so whatever RocksDB has flushed names the point from
 * which a start must replay.
 *
 * @param salt a random number, for the stamps of records
 * @param segment the address of the segment that was being written
 */
record Checkpoint(long salt, long segment, long end) {
    private static final int VERSION = 1;
    private static final Key KEY = Keyspace.END.tag('c');

    /** Null if the store has no journal yet. */
    static @Nullable Checkpoint of(RocksDB db) throws RocksDBException {
        byte[] stored = db.get(KEY.bytes());
        if (stored == null) {
            return null;
        }
        Decoder in = new Decoder(stored, VERSION);
        return new Checkpoint(in.fixed(), in.number(), in.number());
    }

    Write.Put row() {
        return new Write.Put(
                KEY,
                new Encoder(VERSION).fixed(salt).number(segment).number(end).toBytes());
    }
}
