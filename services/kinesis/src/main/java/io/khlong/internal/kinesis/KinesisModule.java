package io.khlong.internal.kinesis;

import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kinesis.account.AccountMachine;
import io.khlong.internal.kinesis.account.QueueNameMachine;
import io.khlong.internal.kinesis.admin.StreamRoutes;
import io.khlong.internal.kinesis.api.KinesisService;
import io.khlong.internal.kinesis.api.QueueLocator;
import io.khlong.internal.kinesis.api.QueueRecordOperations;
import io.khlong.internal.kinesis.console.CheckpointRoute;
import io.khlong.internal.kinesis.stream.Streams;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.kit.token.TokenSeal;
import io.khlong.internal.plugin.KmsRules;
import io.khlong.internal.plugin.OperationKind;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.wire.aws.AwsService;
import java.util.List;
import java.util.stream.Stream;

/** Kinesis, as a part of the server. */
record KinesisModule(ServiceContext context) implements ServiceModule {
    @Override
    public List<MachineKind> machineKinds() {
        return List.of(
                new Streams(context.enforceQuotas(), context.enforcePolicies()),
                AccountMachine.MACHINES,
                QueueNameMachine.MACHINES);
    }

    @Override
    public AwsService connect(Engine engine) {
        return new KinesisService(engine, new TokenSeal(engine), new QueueLocator(engine), context.enforceQuotas());
    }

    @Override
    public KmsRules kmsRules(Engine engine) {
        return new KinesisKmsRules(engine);
    }

    @Override
    public ServiceFaults faults(Engine engine) {
        return new KinesisFaults(new QueueRecordOperations(engine, new QueueLocator(engine)));
    }

    @Override
    public List<AdminRoute> adminRoutes(StatusCollector statuses) {
        return Stream.concat(StreamRoutes.table(statuses).stream(), Stream.of(new CheckpointRoute(statuses).route()))
                .toList();
    }

    @Override
    public OperationKind kindOf(String operation, Object input) {
        return switch (operation) {
            case "PutRecord", "PutRecords" -> OperationKind.ADD;
            case "GetRecords",
                    "GetShardIterator",
                    "SubscribeToShard",
                    "ListShards",
                    "DescribeStream",
                    "DescribeStreamSummary",
                    "DescribeStreamConsumer",
                    "RegisterStreamConsumer",
                    "DescribeQueue",
                    "ReceiveQueueRecords",
                    "ReceiveDeadLetterQueueRecords" -> OperationKind.READ;
            case "AcknowledgeQueueRecords",
                    "AcknowledgeDeadLetterQueueRecords",
                    "UpdateQueueRecordsVisibility",
                    "UpdateDeadLetterQueueRecordsVisibility",
                    "DecreaseStreamRetentionPeriod",
                    "DeleteQueue",
                    "DeleteStream" -> OperationKind.SETTLE;
            default -> OperationKind.OTHER;
        };
    }
}
