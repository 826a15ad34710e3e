package io.khlong.internal.tables;

import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.plugin.KmsRules;
import io.khlong.internal.plugin.OperationKind;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.tables.api.TablesService;
import io.khlong.internal.tables.model.BatchWriteItemInput;
import io.khlong.internal.tables.model.TransactWriteItemsInput;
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

    @Override
    public OperationKind kindOf(String operation, Object input) {
        return switch (operation) {
            case "PutItem", "UpdateItem" -> OperationKind.CHECKPOINT;
            case "TransactWriteItems" ->
                writes((TransactWriteItemsInput) input) ? OperationKind.CHECKPOINT : OperationKind.SETTLE;
            case "BatchWriteItem" -> puts((BatchWriteItemInput) input) ? OperationKind.ADD : OperationKind.SETTLE;
            case "GetItem", "BatchGetItem", "TransactGetItems", "Query", "Scan", "DescribeTable" -> OperationKind.READ;
            case "DeleteItem", "DeleteTable" -> OperationKind.SETTLE;
            default -> OperationKind.OTHER;
        };
    }

    private static boolean puts(BatchWriteItemInput batch) {
        return batch.requestItems().values().stream()
                .flatMap(List::stream)
                .anyMatch(write -> write.putRequest() != null);
    }

    private static boolean writes(TransactWriteItemsInput transaction) {
        return transaction.transactItems().stream().anyMatch(item -> item.put() != null || item.update() != null);
    }
}
