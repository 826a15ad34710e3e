package io.khlong.internal.kinesis.queue;

/** What still fits in a reply. Its first record always does, whatever its size. */
final class ReplyRoom {
    private int records;
    private long bytes;
    private boolean empty = true;

    ReplyRoom(int records, long bytes) {
        this.records = records;
        this.bytes = Math.max(1, bytes);
    }

    int records() {
        return records;
    }

    long bytes() {
        return bytes;
    }

    boolean isFull() {
        return records <= 0 || bytes <= 0;
    }

    /** Returns false if they do not fit, and is then full. */
    boolean take(int count, long size) {
        boolean fits = empty || size <= bytes;
        records -= count;
        bytes -= size;
        empty &= count == 0;
        return fits;
    }
}
