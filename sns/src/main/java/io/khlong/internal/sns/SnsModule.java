package io.khlong.internal.sns;

import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.ServiceContext;
import io.khlong.internal.kit.ServiceModule;
import io.khlong.internal.outbound.Outbound;
import io.khlong.internal.wire.aws.AwsService;
import java.util.List;

/** Sns, as a part of the server. */
public final class SnsModule implements ServiceModule {
    public SnsModule(ServiceContext context, SnsOptions options, Outbound outbound) {}

    @Override
    public List<MachineKind> machineKinds() {
        return List.of();
    }

    @Override
    public List<AwsService> connect(Engine engine) {
        return List.of();
    }
}
