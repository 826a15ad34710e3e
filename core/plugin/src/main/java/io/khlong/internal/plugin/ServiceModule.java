package io.khlong.internal.plugin;

import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.admin.AdminRoute;
import io.khlong.internal.plugin.console.StatusCollector;
import io.khlong.internal.plugin.fault.ServiceFaults;
import io.khlong.internal.wire.aws.AwsService;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One service as a part of the server. Its methods are called in the order in which they stand here. */
public interface ServiceModule extends AutoCloseable {
    List<MachineKind> machineKinds();

    /** Returns the service's API. The engine is not running yet, and none of its machines has had a turn. */
    AwsService connect(Engine engine);

    default KmsRules kmsRules(Engine engine) {
        return KmsRules.NONE;
    }

    /** How its calls fail when a fault rule strikes. */
    default ServiceFaults faults(Engine engine) {
        return ServiceFaults.GENERIC;
    }

    /** Asked only while an account has a limit. */
    default OperationKind kindOf(String operation, Object input) {
        return OperationKind.OTHER;
    }

    /** The paths of those of its {@link #adminRoutes} that bring data. */
    default Set<String> routesThatAddData() {
        return Set.of();
    }

    default List<TestControl> testControls(Engine engine) {
        return List.of();
    }

    /** Its routes outside the AWS APIs. */
    default List<AdminRoute> adminRoutes(StatusCollector statuses) {
        return List.of();
    }

    /** Begins any work of its own, once the engine is running. It must be quick: nothing is served until it returns. */
    default void start() {}

    /** Takes on those of its settings that can change while it runs. It may be called any number of times. */
    default void reload(ServiceOptions options) {}

    /** Forgets what its machines' own resets cannot reach. It may be called any number of times. */
    default CompletableFuture<Done> reset() {
        return CompletableFuture.completedFuture(Done.DONE);
    }

    /** Ends its own work, while the engine is still running. */
    @Override
    default void close() {}
}
