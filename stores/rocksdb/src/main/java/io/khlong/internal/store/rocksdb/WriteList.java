package io.khlong.internal.store.rocksdb;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Write;
import java.util.List;

/** The stored form of a list of writes. */
final class WriteList {
    private static final int VERSION = 1;
    private static final int PUT = 0;
    private static final int DELETE = 1;
    private static final int DELETE_RANGE = 2;
    private static final int KEY_ALLOWANCE_BYTES = 64;

    private WriteList() {}

    static int expectedBytes(List<Write> writes) {
        long bytes = KEY_ALLOWANCE_BYTES;
        for (Write write : writes) {
            bytes += KEY_ALLOWANCE_BYTES + (write instanceof Write.Put put ? put.value().length : 0);
        }
        return Math.toIntExact(bytes);
    }

    static byte[] encode(List<Write> writes) {
        return new Encoder(VERSION, expectedBytes(writes))
                .list(writes, WriteList::encode)
                .toBytes();
    }

    static List<Write> decode(byte[] stored) {
        return new Decoder(stored, VERSION).list(WriteList::decode);
    }

    private static void encode(Write write, Encoder out) {
        if (write instanceof Write.Put put) {
            out.number(PUT).bytes(put.key().bytes()).bytes(put.value());
        } else if (write instanceof Write.Delete delete) {
            out.number(DELETE).bytes(delete.key().bytes());
        } else if (write instanceof Write.DeleteRange range) {
            out.number(DELETE_RANGE)
                    .bytes(range.from().bytes())
                    .bytes(range.to().bytes());
        } else {
            throw write.unhandled();
        }
    }

    private static Write decode(Decoder in) {
        int kind = in.integer();
        Key key = Key.wrap(in.bytes());
        return switch (kind) {
            case PUT -> new Write.Put(key, in.bytes());
            case DELETE -> new Write.Delete(key);
            case DELETE_RANGE -> new Write.DeleteRange(key, Key.wrap(in.bytes()));
            default -> throw new IllegalStateException("No case for the kind of write " + kind);
        };
    }
}
