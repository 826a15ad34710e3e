package io.khlong.internal.store.rocksdb;

import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Write;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** Brings RocksDB up to date with the journal, as commits are made or replayed. One thread at a time may use it. */
final class JournalIndex implements JournalScan.Listener, AutoCloseable {
    private final RocksDB db;
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);

    /** The pointers into the open segment. Most of a busy queue's are deleted before it is full, and so never listed. */
    private Map<Key, Write.Put> pointers = new LinkedHashMap<>();

    private Checkpoint reached;

    JournalIndex(RocksDB db, Checkpoint reached) {
        this.db = db;
        this.reached = reached;
    }

    Checkpoint reached() {
        return reached;
    }

    Segment openSegment() {
        return new Segment(reached.segment(), reached.end() - reached.segment());
    }

    List<Write.Put> pointers() {
        return List.copyOf(pointers.values());
    }

    @Override
    public void commit(JournalRecord record) throws RocksDBException {
        if (record.end() > reached.end()) {
            write(record.writes(), new Checkpoint(reached.salt(), reached.segment(), record.end()));
        }
        for (Write write : record.writes()) {
            if (write instanceof Write.Put put && PayloadPointer.decode(put.value()) != null) {
                pointers.put(put.key(), put);
            } else if (write instanceof Write.Delete delete) {
                pointers.remove(delete.key());
            }
        }
    }

    @Override
    public void segmentEnds() throws RocksDBException {
        write(openSegment().listing(pointers()), new Checkpoint(reached.salt(), reached.end(), reached.end()));
        pointers = new LinkedHashMap<>();
    }

    /** Stores the first checkpoint. */
    void begin() throws RocksDBException {
        write(List.of(), reached);
    }

    private void write(List<Write> writes, Checkpoint next) throws RocksDBException {
        try (WriteBatch batch = new WriteBatch(WriteList.expectedBytes(writes))) {
            for (Write write : writes) {
                add(write, batch);
            }
            add(next.row(), batch);
            db.write(unlogged, batch);
        }
        reached = next;
    }

    private static void add(Write write, WriteBatch batch) throws RocksDBException {
        if (write instanceof Write.Put put) {
            batch.put(put.key().bytes(), put.value());
        } else if (write instanceof Write.Delete delete) {
            batch.delete(delete.key().bytes());
        } else if (write instanceof Write.DeleteRange range) {
            batch.deleteRange(range.from().bytes(), range.to().bytes());
        } else {
            throw write.unhandled();
        }
    }

    @Override
    public void close() {
        unlogged.close();
    }
}
