package io.khlong.internal.buckets;

import io.khlong.internal.buckets.api.BucketsService;
import io.khlong.internal.buckets.bucket.Buckets;
import io.khlong.internal.buckets.console.BucketViews;
import io.khlong.internal.buckets.transfer.ObjectTransfers;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.KmsRules;
import io.khlong.internal.plugin.OperationKind;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.wire.aws.AwsService;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Buckets, as a part of the server. */
final class BucketsModule implements ServiceModule {
    private final ServiceContext context;
    private @Nullable ObjectTransfers transfers;

    BucketsModule(ServiceContext context) {
        this.context = context;
    }

    @Override
    public List<MachineKind> machineKinds() {
        return List.of(new Buckets(context.enforcePolicies(), context.baseUrl()));
    }

    @Override
    public AwsService connect(Engine engine) {
        transfers = new ObjectTransfers(engine);
        return new BucketsService(transfers);
    }

    @Override
    public KmsRules kmsRules(Engine engine) {
        return new BucketKmsRules();
    }

    @Override
    public ServiceFaults faults(Engine engine) {
        return new BucketFaults();
    }

    @Override
    public List<AdminRoute> adminRoutes(StatusCollector statuses) {
        return List.of(BucketViews.undeliveredRoute(statuses.engine()));
    }

    @Override
    public void close() {
        if (transfers != null) {
            transfers.close();
        }
    }

    /** No write is {@code ADD}: only the bucket knows its owner, so the handlers apply the storage limit. */
    @Override
    public OperationKind kindOf(String operation, Object input) {
        return switch (operation) {
            case "GetObject", "HeadObject", "ListObjects", "ListObjectsV2" -> OperationKind.READ;
            case "DeleteObject", "DeleteObjects", "AbortMultipartUpload", "DeleteBucket" -> OperationKind.SETTLE;
            default -> OperationKind.OTHER;
        };
    }
}
