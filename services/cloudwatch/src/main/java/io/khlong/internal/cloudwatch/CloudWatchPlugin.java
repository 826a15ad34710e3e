package io.khlong.internal.cloudwatch;

import io.khlong.internal.cloudwatch.model.CloudwatchModel;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.auth.AccessRules;
import io.khlong.internal.kit.auth.GuardedService;
import io.khlong.internal.kit.auth.Permission;
import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.AwsService;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Operation;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.aws.ServiceModel;
import io.khlong.internal.wire.shape.Violation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CloudWatch, whose operations are all refused so far. */
public final class CloudWatchPlugin implements ServicePlugin, ServiceModule, GuardedService {
    @Override
    public String name() {
        return "monitoring";
    }

    @Override
    public ServiceModule create(ServiceContext context) {
        return this;
    }

    @Override
    public List<MachineKind> machineKinds() {
        return List.of();
    }

    @Override
    public AwsService connect(Engine engine) {
        return this;
    }

    @Override
    public ServiceModel model() {
        return CloudwatchModel.SERVICE;
    }

    @Override
    public void register(Routes routes) {}

    @Override
    public void rejectInvalid(List<Violation> violations) {
        throw ErrorCode.of("InvalidParameterValue", 400).because(Violation.describe(violations));
    }

    @Override
    public @Nullable AwsException explain(Throwable failure, AwsRequest request) {
        return null;
    }

    @Override
    public AccessRules rules() {
        return new AccessRules() {
            @Override
            public ErrorCode denial() {
                return ErrorCode.of("AccessDenied", 403);
            }

            @Override
            public <I> List<Permission> needsOf(Operation<I, ?> operation, I input, Caller caller) {
                return List.of(Permission.inAccount("cloudwatch:" + operation.name(), caller));
            }
        };
    }
}
