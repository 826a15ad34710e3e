package io.khlong.internal.tables;

import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.tables.config.DeclaredTable;
import io.khlong.internal.tables.console.TableKind;
import io.khlong.internal.tables.table.Tables;
import java.util.List;

/** Tables, with DynamoDB's API, for the leases, checkpoints and locks of stream consumers. */
public final class TablesPlugin implements ServicePlugin {
    @Override
    public String name() {
        return Tables.SERVICE;
    }

    @Override
    public ServiceModule create(ServiceContext context) {
        return new TablesModule();
    }

    @Override
    public List<DeclaredKind> declaredKinds() {
        return List.of(DeclaredTable.KIND);
    }

    @Override
    public List<ResourceKind<?>> resourceKinds() {
        return List.of(TableKind.INSTANCE);
    }
}
