package io.khlong.internal.tables.table;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.StatePart;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Tags;
import io.khlong.internal.tables.rows.KeyBytes;
import io.khlong.internal.tables.rows.SecondaryIndex;
import io.khlong.internal.tables.settings.TableSettings;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A table: its settings and tags, which are its root record, and its {@link TableItems}. */
final class Table implements StatePart {
    private static final int VERSION = 1;
    private static final long BASE_BYTES = 2_000;

    final TableItems items;

    private final Address address;
    private final long id;
    private final UUID uuid;
    private final long createdAt;
    private final KeyBytes keyBytes;
    private TableSettings settings;
    private Tags tags;
    private long residentBytes;
    private boolean changed;

    private Table(
            Address address,
            Cache cache,
            long id,
            UUID uuid,
            long createdAt,
            KeyBytes keyBytes,
            TableSettings settings,
            Tags tags) {
        this.address = address;
        this.id = id;
        this.uuid = uuid;
        this.createdAt = createdAt;
        this.keyBytes = keyBytes;
        this.settings = settings;
        this.tags = tags;
        this.residentBytes = footprint(settings, tags);
        this.items = new TableItems(Keyspace.resource(id), settings.keys(), keyBytes, cache);
    }

    static Table create(Address address, Cache cache, Turn turn, TableSettings settings, Tags tags) {
        turn.requireSpace();
        turn.reserveResident(Machine.BASE_BYTES + footprint(settings, tags));
        Table table = new Table(
                address, cache, turn.newId(), turn.newUuid(), turn.now(), KeyBytes.random(turn), settings, tags);
        table.items.setIndexes(turn, settings.indexes());
        table.changed = true;
        Tables.all(address.account(), address.region()).add(turn, address.name());
        return table;
    }

    static Table restore(Address address, Cache cache, byte[] root, StoreReader store) {
        Decoder in = new Decoder(root, VERSION);
        Table table = new Table(
                address,
                cache,
                in.fixed(),
                in.uuid(),
                in.number(),
                new KeyBytes(in.bytes()),
                TableSettings.decode(in),
                Tags.decode(in));
        table.items.restore(store, table.settings.indexes(), in.optionalText());
        return table;
    }

    private static long footprint(TableSettings settings, Tags tags) {
        return BASE_BYTES + settings.footprint() + tags.footprint();
    }

    long residentBytes() {
        return residentBytes;
    }

    TableSettings settings() {
        return settings;
    }

    Tags tags() {
        return tags;
    }

    void change(Turn turn, TableSettings newSettings, Tags newTags) {
        long footprint = footprint(newSettings, newTags);
        turn.reserveResident(footprint - residentBytes);
        residentBytes = footprint;
        settings = newSettings;
        tags = newTags;
        items.setIndexes(turn, settings.indexes());
        changed = true;
    }

    /** Null turns it off. */
    void setTimeToLive(Turn turn, @Nullable String attribute) {
        items.setTimeToLive(turn, attribute);
        changed = true;
    }

    TableInfo info() {
        List<TableInfo.Index> indexes = settings.indexes().stream()
                .map(each -> {
                    SecondaryIndex index = items.index(each.name());
                    return new TableInfo.Index(each, index.isBackfilling(), index.items.count(), index.items.bytes());
                })
                .toList();
        return new TableInfo(
                uuid, createdAt, settings, tags, items.timeToLive(), items.rows.count(), items.rows.bytes(), indexes);
    }

    void destroy(Writes writes) {
        items.release();
        new Tables().unlist(address, writes);
        writes.deletePrefix(Keyspace.resource(id));
        writes.delete(address.rootKey());
    }

    @Override
    public void save(Writes writes) {
        if (changed) {
            changed = false;
            Encoder out =
                    new Encoder(VERSION).fixed(id).uuid(uuid).number(createdAt).bytes(keyBytes.secret());
            settings.encode(out);
            tags.encode(out);
            writes.put(address.rootKey(), out.optionalText(items.timeToLive()).toBytes());
        }
        items.save(writes);
    }

    @Override
    public long nextTimerAt() {
        return items.nextTimerAt();
    }

    @Override
    public void onTimer(Turn turn) {
        items.onTimer(turn);
    }
}
