package io.khlong.internal.kinesis;

import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.ServiceContext;
import io.khlong.internal.kit.ServiceModule;
import io.khlong.internal.wire.aws.AwsService;
import java.util.List;

/** Kinesis, as a part of the server. */
public final class KinesisModule implements ServiceModule {
    public KinesisModule(ServiceContext context) {}

    @Override
    public List<MachineKind> machineKinds() {
        return List.of();
    }

    @Override
    public List<AwsService> connect(Engine engine) {
        return List.of();
    }
}
