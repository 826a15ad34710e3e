package io.khlong.internal.triggers;

import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.triggers.config.DeclaredTrigger;
import io.khlong.internal.triggers.console.TriggerKind;
import java.util.List;

/** Triggers: Lambda's event source mappings. */
public final class TriggersPlugin implements ServicePlugin {
    @Override
    public String name() {
        return "lambda";
    }

    @Override
    public ServiceModule create(ServiceContext context) {
        return new TriggersModule(context);
    }

    @Override
    public List<DeclaredKind> declaredKinds() {
        return List.of(DeclaredTrigger.KIND);
    }

    @Override
    public List<ResourceKind<?>> resourceKinds() {
        return List.of(TriggerKind.INSTANCE);
    }
}
