package io.khlong.internal.sqs;

import io.khlong.internal.plugin.ServiceContext;
import io.khlong.internal.plugin.ServiceModule;
import io.khlong.internal.plugin.ServicePlugin;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.plugin.config.ForeignConfig;
import io.khlong.internal.plugin.console.ResourceKind;
import io.khlong.internal.sqs.cli.QueueCommand;
import io.khlong.internal.sqs.config.DeclaredQueue;
import io.khlong.internal.sqs.config.ElasticMqCalls;
import io.khlong.internal.sqs.config.ElasticMqFile;
import io.khlong.internal.sqs.console.QueueKind;
import java.util.List;
import java.util.Optional;

/** SQS. */
public final class SqsPlugin implements ServicePlugin {
    @Override
    public String name() {
        return "sqs";
    }

    @Override
    public ServiceModule create(ServiceContext context) {
        return new SqsModule(context);
    }

    @Override
    public List<DeclaredKind> declaredKinds() {
        return List.of(DeclaredQueue.KIND);
    }

    @Override
    public Optional<ForeignConfig> foreignConfig() {
        return Optional.of(new ForeignConfig(name(), ".conf", ElasticMqFile::read, new ElasticMqCalls()));
    }

    @Override
    public List<Object> commands() {
        return List.of(new QueueCommand());
    }

    @Override
    public List<ResourceKind<?>> resourceKinds() {
        return List.of(QueueKind.INSTANCE);
    }
}
