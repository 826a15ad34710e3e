package io.khlong.internal.server.limits;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.plugin.OperationKind;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.AwsService;
import java.util.Map;

/** Refuses a call in its own service's words. */
public record Throttling(Engine engine, Map<AwsService, ServiceModule> modules) {
    OperationKind kindOf(AwsCall<?, ?> call) {
        return moduleOf(call).kindOf(call.operation().name(), call.input());
    }

    private ServiceModule moduleOf(AwsCall<?, ?> call) {
        return requireNonNull(modules.get(call.service()));
    }

    RuntimeException of(AwsCall<?, ?> call, String reason) {
        return moduleOf(call).faults(engine).throttling(call.operation().name(), reason);
    }
}
