package io.khlong.internal.store.rocksdb;

import io.khlong.internal.engine.store.Write;
import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One commit in the journal: a header, the payloads, and then the writes with pointers in place of those. The header has
 * a stamp, the two lengths, and the checksum of the writes. The stamp is the record's address mixed with the store's
 * salt, so neither zeros nor a user's bytes pass for the start of a record.
 */
record JournalRecord(long address, long end, List<Write> writes) {
    private static final int HEADER_BYTES = Long.BYTES + 3 * Integer.BYTES;

    /** A record, and its bytes in pieces. */
    record Encoded(JournalRecord record, List<byte[]> pieces) {}

    static long stamp(long salt, long address) {
        return salt ^ address;
    }

    static Encoded encode(List<Write> writes, long salt, long address) {
        byte[] header = new byte[HEADER_BYTES];
        List<byte[]> pieces = new ArrayList<>(List.of(header));
        List<Write> stored = new ArrayList<>(writes.size());
        long at = address + HEADER_BYTES;
        for (Write write : writes) {
            if (write instanceof Write.Put put && PayloadPointer.isNeededFor(put.value())) {
                PayloadPointer payload =
                        new PayloadPointer(at, put.value().length, PayloadPointer.checksumOf(put.value()));
                stored.add(new Write.Put(put.key(), payload.encode()));
                pieces.add(put.value());
                at += payload.length();
            } else {
                stored.add(write);
            }
        }
        byte[] list = WriteList.encode(stored);
        pieces.add(list);
        ByteBuffer.wrap(header)
                .putLong(stamp(salt, address))
                .putInt(Math.toIntExact(at - address - HEADER_BYTES))
                .putInt(list.length)
                .putInt(PayloadPointer.checksumOf(list));
        return new Encoded(new JournalRecord(address, at + list.length, stored), pieces);
    }

    /** Null unless a whole, sound record comes next. The input ends at the address {@code limit}. */
    static @Nullable JournalRecord read(DataInput in, long salt, long address, long limit) throws IOException {
        if (limit - address < HEADER_BYTES || in.readLong() != stamp(salt, address)) {
            return null;
        }
        int payloadBytes = in.readInt();
        int listBytes = in.readInt();
        int listChecksum = in.readInt();
        long end = address + HEADER_BYTES + payloadBytes + listBytes;
        if (payloadBytes < 0 || listBytes <= 0 || end > limit) {
            return null;
        }
        byte[] payloads = new byte[payloadBytes];
        byte[] list = new byte[listBytes];
        in.readFully(payloads);
        in.readFully(list);
        if (PayloadPointer.checksumOf(list) != listChecksum) {
            return null;
        }
        List<Write> writes = WriteList.decode(list);
        for (Write write : writes) {
            PayloadPointer payload = write instanceof Write.Put put ? PayloadPointer.decode(put.value()) : null;
            if (payload != null && !payload.isAt(payloads, (int) (payload.address() - address - HEADER_BYTES))) {
                return null;
            }
        }
        return new JournalRecord(address, end, writes);
    }
}
