package io.khlong.internal.sqs.backlog;

import static io.khlong.internal.engine.Invariants.check;

import java.util.Arrays;

/** The messages of one FIFO group that lie within the look-ahead window, oldest first, and which of them are ready. */
final class Group {
    /** Each is a sequence number doubled, plus one if the message is ready. */
    private long[] members = new long[2];

    private int head;
    private int tail;

    int size() {
        return tail - head;
    }

    long sequenceAt(int position) {
        return members[head + position] >>> 1;
    }

    /** False beyond the end. */
    boolean isReadyAt(int position) {
        return position < size() && (members[head + position] & 1) != 0;
    }

    void append(Slot slot) {
        if (tail == members.length) {
            members = Arrays.copyOfRange(members, head, head + 2 * size() + 2);
            tail -= head;
            head = 0;
        }
        members[tail++] = memberOf(slot);
    }

    void update(Slot slot) {
        members[indexOf(slot)] = memberOf(slot);
    }

    /** Messages leave from near the front, so that is the side that moves. */
    void remove(Slot slot) {
        System.arraycopy(members, head, members, head + 1, indexOf(slot) - head);
        head++;
    }

    private int indexOf(Slot slot) {
        int found = Arrays.binarySearch(members, head, tail, slot.sequence << 1);
        int index = found >= 0 ? found : -found - 1;
        check(index < tail && members[index] >>> 1 == slot.sequence, "a message in the window is in its group");
        return index;
    }

    private static long memberOf(Slot slot) {
        return slot.sequence << 1 | (slot.state == Slot.State.READY ? 1 : 0);
    }
}
