package io.khlong.internal.sqs.config;

import io.khlong.internal.sqs.model.CreateQueueRequest;
import io.khlong.internal.sqs.model.SqsOperations;
import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.Interceptor;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Accepts what ElasticMQ's clients send and SQS refuses. */
public final class ElasticMqCalls implements Interceptor {
    /** serverless-offline-sqs sends all of a queue's CloudFormation properties as attributes, its name among them. */
    private static final String NAME_ATTRIBUTE = "QueueName";

    @Override
    public <I, O> CompletableFuture<O> intercept(AwsCall<I, O> call) {
        CompletableFuture<O> created =
                call.when(SqsOperations.CREATE_QUEUE, create -> create.proceed(withoutName(create.input())));
        return created == null ? call.proceed() : created;
    }

    private static CreateQueueRequest withoutName(CreateQueueRequest input) {
        Map<String, String> given = input.attributes();
        if (given == null) {
            return input;
        }
        Map<String, String> attributes = new LinkedHashMap<>(given);
        // One that names another queue stays, and is refused.
        attributes.remove(NAME_ATTRIBUTE, input.queueName());
        return new CreateQueueRequest(input.queueName(), attributes, input.tags());
    }
}
