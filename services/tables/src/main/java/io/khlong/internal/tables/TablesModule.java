package io.khlong.internal.tables;

import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.plugin.KmsRules;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.tables.api.TablesService;
import io.khlong.internal.tables.table.Tables;
import io.khlong.internal.wire.aws.AwsService;
import java.util.List;

/** Tables, as a part of the server. */
record TablesModule() implements ServiceModule {
    @Override
    public List<MachineKind> machineKinds() {
        return List.of(new Tables());
    }

    @Override
    public AwsService connect(Engine engine) {
        return new TablesService(engine);
    }

    @Override
    public KmsRules kmsRules(Engine engine) {
        return new TablesKmsRules(engine);
    }

    @Override
    public ServiceFaults faults(Engine engine) {
        return new TablesFaults();
    }
}
