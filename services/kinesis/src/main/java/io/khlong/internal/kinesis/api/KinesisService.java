package io.khlong.internal.kinesis.api;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kinesis.model.KinesisErrors;
import io.khlong.internal.kinesis.model.KinesisModel;
import io.khlong.internal.kinesis.record.KinesisError;
import io.khlong.internal.kinesis.stream.StreamQueueArn;
import io.khlong.internal.kit.EngineErrors;
import io.khlong.internal.kit.auth.AccessRules;
import io.khlong.internal.kit.auth.GuardedService;
import io.khlong.internal.kit.token.TokenSeal;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Operation;
import io.khlong.internal.wire.aws.Resource;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.aws.ServiceModel;
import io.khlong.internal.wire.shape.Violation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Kinesis on the wire: it checks what it can without the stream, and turns each call into commands. */
public record KinesisService(Engine engine, TokenSeal seal, QueueLocator queues, boolean enforceQuotas)
        implements GuardedService {
    private static final AccessRules RULES = new KinesisRules();

    @Override
    public AccessRules rules() {
        return RULES;
    }

    @Override
    public ServiceModel model() {
        return KinesisModel.SERVICE;
    }

    @Override
    public void register(Routes routes) {
        StreamClient streams = new StreamClient(engine, seal);
        AccountQuotas quotas = new AccountQuotas(engine, enforceQuotas);
        new StreamOperations(streams, quotas).register(routes);
        new SettingOperations(streams, quotas).register(routes);
        new ShardOperations(streams, quotas).register(routes);
        new RecordOperations(streams).register(routes);
        new ConsumerOperations(streams, quotas).register(routes);
        new StreamQueueOperations(streams, queues, quotas).register(routes);
        new QueueRecordOperations(engine, queues).register(routes);
        new AttachmentOperations(streams, queues).register(routes);
        new AccountOperations(engine, quotas).register(routes);
        UnsupportedOperations.register(routes);
    }

    /** Fault rules can then name a queue as its users do, and not only by its ARN. */
    @Override
    public <I> @Nullable Resource resourceOf(Operation<I, ?> operation, I input, Caller caller) {
        Resource resource = GuardedService.super.resourceOf(operation, input, caller);
        StreamQueueArn queue = resource == null ? null : StreamQueueArn.parse(resource.arn());
        String name = queue == null ? null : queues.nameOf(queue);
        return queue == null || name == null
                ? resource
                : new Resource(queue.account(), queue.region(), name, queue.toString());
    }

    @Override
    public void rejectInvalid(List<Violation> violations) {
        throw KinesisError.VALIDATION.because(Violation.describe(violations));
    }

    @Override
    public @Nullable AwsException explain(Throwable failure, AwsRequest request) {
        if (failure instanceof Rejection rejection && rejection.reason() instanceof KinesisError error) {
            return codeOf(error).because(rejection.getMessage());
        }
        return EngineErrors.explain(failure, KinesisErrors.LIMIT_EXCEEDED);
    }

    private static ErrorCode codeOf(KinesisError error) {
        return switch (error) {
            case DRY_RUN -> KinesisErrors.DRY_RUN_OPERATION;
            case EXPIRED_ITERATOR -> KinesisErrors.EXPIRED_ITERATOR;
            case EXPIRED_NEXT_TOKEN -> KinesisErrors.EXPIRED_NEXT_TOKEN;
            case INVALID_ARGUMENT -> KinesisErrors.INVALID_ARGUMENT;
            case LIMIT_EXCEEDED -> KinesisErrors.LIMIT_EXCEEDED;
            case RESOURCE_IN_USE -> KinesisErrors.RESOURCE_IN_USE;
            case RESOURCE_NOT_FOUND -> KinesisErrors.RESOURCE_NOT_FOUND;
            case THROUGHPUT_EXCEEDED -> KinesisErrors.PROVISIONED_THROUGHPUT_EXCEEDED;
            case VALIDATION -> KinesisErrors.VALIDATION;
        };
    }
}
