package io.khlong.internal.store.rocksdb;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.engine.store.Write;
import java.util.ArrayList;
import java.util.List;

/** One file of the journal. Each starts at the address where the one before it ended. Two rows describe a full one. */
record Segment(long address, long bytes) {
    private static final int VERSION = 1;
    private static final Key SIZES = Keyspace.END.tag('s');
    private static final Key POINTERS = Keyspace.END.tag('p');

    /** The full segments that the store still needs, oldest first. */
    static List<Segment> listedIn(StoreReader rows) {
        List<Segment> all = new ArrayList<>();
        rows.forEach(
                SIZES,
                row -> all.add(
                        new Segment(row.key().partsAfter(SIZES).number(), new Decoder(row.value(), VERSION).number())));
        return all;
    }

    List<Write> listing(List<Write.Put> pointers) {
        return List.of(
                new Write.Put(
                        SIZES.number(address),
                        new Encoder(VERSION).number(bytes).toBytes()),
                new Write.Put(POINTERS.number(address), WriteList.encode(List.copyOf(pointers))));
    }

    List<Write> unlisting() {
        return List.of(new Write.Delete(SIZES.number(address)), new Write.Delete(POINTERS.number(address)));
    }

    /** Every write that may still point into it. */
    List<Write.Put> pointers(StoreReader rows) {
        return WriteList.decode(requireNonNull(rows.get(POINTERS.number(address)))).stream()
                .map(Write.Put.class::cast)
                .toList();
    }
}
