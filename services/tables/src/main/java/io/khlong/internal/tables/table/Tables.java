package io.khlong.internal.tables.table;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.Restorable;
import java.util.List;

/** Makes table machines, and says where they and their listing are. */
public record Tables() implements Restorable.Kind {
    public static final String SERVICE = "dynamodb";
    public static final String RESOURCE_PREFIX = "table/";
    private static final String KIND = "table";

    public static Address address(String account, String region, String name) {
        return new Address(KIND, account, region, name);
    }

    public static String arn(Address table) {
        return new Arn(SERVICE, table.region(), table.account(), RESOURCE_PREFIX + table.name()).toString();
    }

    public static String indexArn(Address table, String index) {
        return arn(table) + "/index/" + index;
    }

    public static NameIndex all(String account, String region) {
        return NameIndex.of("tables", account, region);
    }

    @Override
    public String name() {
        return KIND;
    }

    @Override
    public Restorable vacant(Address address, Cache cache) {
        return new TableMachine(address, cache);
    }

    @Override
    public void unlist(Address table, Writes writes) {
        all(table.account(), table.region()).remove(writes, table.name());
    }

    @Override
    public List<Long> dataIds(Decoder root) {
        return List.of(root.fixed());
    }
}
