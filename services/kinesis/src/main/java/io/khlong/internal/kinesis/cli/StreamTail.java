package io.khlong.internal.kinesis.cli;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.plugin.cli.AdminCall;
import io.khlong.internal.plugin.cli.AdminClient;
import io.khlong.internal.plugin.cli.ExitStatus;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Merges the shards of a stream by time of arrival. A child's index is above its parents', and its records are no
 * earlier, so that order also keeps each key's records in order through a reshard.
 */
final class StreamTail {
    private static final int PAGE_ITEMS = 1_000;

    /** Beyond this, a shard keeps only the time of its next record, and reads its page again when its turn comes. */
    private static final long MAX_HELD_BYTES = 32 << 20;

    private static final int BYTES_PER_RECORD = 1_000;

    private static final class Cursor {
        final int index;
        final String id;
        final Deque<JsonNode> page = new ArrayDeque<>();

        /** Of the first record that has not been returned. */
        long position;

        /** As of the latest listing. */
        long end;

        long nextArrivedAt;

        Cursor(int index, String id) {
            this.index = index;
            this.id = id;
        }
    }

    private final AdminClient client;
    private final String stream;
    private final long since;
    private final Map<Integer, Cursor> cursors = new HashMap<>();
    private final PriorityQueue<Cursor> behind = new PriorityQueue<>(
            Comparator.<Cursor>comparingLong(cursor -> cursor.nextArrivedAt).thenComparingInt(cursor -> cursor.index));
    private long heldBytes;
    private int pageRecords = PAGE_ITEMS;

    /** {@code since} is null to start at the end. */
    StreamTail(AdminClient client, String stream, @Nullable Long since) {
        this.client = client;
        this.stream = stream;
        this.since = requireNonNullElse(since, 0L);
        if (since == null) {
            shards().forEach(shard ->
                    cursorOf(shard).position = shard.path("written").asLong());
        } else {
            lookForMore();
        }
    }

    /** Null when all that had arrived by the latest look has been returned. */
    @Nullable
    JsonNode next() {
        for (Cursor cursor = behind.poll(); cursor != null; cursor = behind.poll()) {
            if (cursor.page.isEmpty()) {
                read(cursor);
            }
            JsonNode record = cursor.page.poll();
            if (record != null) {
                heldBytes -= sizeOf(record);
                cursor.position++;
                enqueue(cursor);
                return record;
            }
        }
        return null;
    }

    void lookForMore() {
        List<JsonNode> shards = shards();
        pageRecords = Math.max(10, Math.min(PAGE_ITEMS, 10 * PAGE_ITEMS / Math.max(1, shards.size())));
        // A listing of several pages can show a parent as it was before its child was made. The child then waits.
        Set<Integer> unfinished = new HashSet<>();
        for (JsonNode shard : shards) {
            boolean waits = shard.path("parents").valueStream().anyMatch(parent -> unfinished.contains(parent.asInt()));
            Cursor cursor = cursorOf(shard);
            if (waits || shard.path("open").asBoolean()) {
                unfinished.add(cursor.index);
            }
            cursor.end = shard.path("written").asLong();
            if (cursor.end < cursor.position) {
                throw ExitStatus.NOT_FOUND.because("The stream " + stream + " has been deleted and made again");
            }
            if (!waits) {
                enqueue(cursor);
            }
        }
    }

    private Cursor cursorOf(JsonNode shard) {
        return cursors.computeIfAbsent(
                shard.path("index").asInt(),
                index -> new Cursor(index, shard.path("id").asString()));
    }

    private List<JsonNode> shards() {
        AdminCall call = AdminCall.to("stream/shards").with("name", stream).with("limit", PAGE_ITEMS);
        List<JsonNode> shards = new ArrayList<>();
        client.forEach(call, "shards", shards::add);
        return shards;
    }

    private void enqueue(Cursor cursor) {
        boolean fresh = cursor.page.isEmpty() && cursor.position < cursor.end;
        if (fresh) {
            read(cursor);
        }
        JsonNode head = cursor.page.peek();
        if (head == null) {
            return;
        }
        cursor.nextArrivedAt = head.path("arrivedAt").asLong();
        behind.add(cursor);
        if (fresh && heldBytes > MAX_HELD_BYTES) {
            cursor.page.forEach(record -> heldBytes -= sizeOf(record));
            cursor.page.clear();
        }
    }

    /** What arrived after the listing waits for the next one, or it could overtake another shard's earlier records. */
    private void read(Cursor cursor) {
        JsonNode reply = client.get(AdminCall.to("stream/records")
                .with("name", stream)
                .with("shard", cursor.id)
                .with("from", cursor.position)
                .with("since", since)
                .with("limit", Math.min(pageRecords, cursor.end - cursor.position)));
        JsonNode records = reply.path("records");
        cursor.position = reply.path("next").asLong() - records.size();
        records.valueStream().limit(Math.max(0, cursor.end - cursor.position)).forEach(record -> {
            cursor.page.add(record);
            heldBytes += sizeOf(record);
        });
    }

    private static long sizeOf(JsonNode record) {
        return BYTES_PER_RECORD + 2L * record.path("data").path("bytes").asLong();
    }
}
