package io.khlong.internal.tables.table;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Resettable;
import io.khlong.internal.engine.machine.Storing;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.ResourceMachine;
import io.khlong.internal.kit.Tags;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.settings.TableSettings;
import java.util.function.ObjLongConsumer;

/** One table name, and the table that has it now, if any. */
public final class TableMachine extends ResourceMachine<Table> implements Resettable, Storing {
    TableMachine(Address address, Cache cache) {
        super(address, cache);
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        resource = Table.restore(address, cache, root, store);
    }

    /** AWS names the table in the errors of calls on the table itself, and not in those of calls on items. */
    @Override
    protected RuntimeException notFound() {
        return TableError.RESOURCE_NOT_FOUND.because(
                "Requested resource not found: Table: " + address.name() + " not found");
    }

    /** The table's items. The turn first gives way if the table has had its share of the loop or of this commit. */
    TableItems items(Turn turn) {
        if (resource == null) {
            throw TableError.RESOURCE_NOT_FOUND.because("Requested resource not found");
        }
        resource.items.awaitShare(turn);
        return resource.items;
    }

    Table create(Turn turn, TableSettings settings, Tags tags) {
        if (resource != null) {
            throw TableError.RESOURCE_IN_USE.because("Table already exists: " + address.name());
        }
        resource = Table.create(address, cache, turn, settings, tags);
        return resource;
    }

    @Override
    public void onTimer(Turn turn) {
        resource().onTimer(turn);
    }

    @Override
    public void reset(Turn turn) {
        resource().destroy(turn);
        resource = null;
    }

    @Override
    public long residentBytes() {
        return BASE_BYTES + (resource == null ? 0 : resource.residentBytes());
    }

    @Override
    public long storedBytes() {
        return resource == null ? 0 : resource.items.storedBytes();
    }

    @Override
    public void reportTo(ObjLongConsumer<String> bytesByAccount, Address place) {
        bytesByAccount.accept(place.account(), storedBytes());
        bytesByAccount.accept(place.account() + IN_TABLES, storedBytes());
    }
}
