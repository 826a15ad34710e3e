package io.khlong.internal.tables.api;

import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.kit.EngineErrors;
import io.khlong.internal.kit.auth.AccessRules;
import io.khlong.internal.kit.auth.GuardedService;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.model.TablesErrors;
import io.khlong.internal.tables.model.TablesModel;
import io.khlong.internal.tables.table.Tables;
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

/** DynamoDB's API on the wire: it parses and checks what it can without the table, and turns each call into commands. */
public record TablesService(Engine engine) implements GuardedService {
    private static final AccessRules RULES = new TablesRules();
    private static final ErrorCode VALIDATION = ErrorCode.of("ValidationException", 400);

    @Override
    public AccessRules rules() {
        return RULES;
    }

    @Override
    public ServiceModel model() {
        return TablesModel.SERVICE;
    }

    @Override
    public void register(Routes routes) {
        new TableOperations(engine).register(routes);
        new ItemOperations(engine).register(routes);
        new PageOperations(engine).register(routes);
        new BatchOperations(engine).register(routes);
        new TransactionOperations(engine).register(routes);
        RefusedFeatures.register(routes);
    }

    /** A call on an index is a call on its table. */
    @Override
    public <I> @Nullable Resource resourceOf(Operation<I, ?> operation, I input, Caller caller) {
        Resource resource = GuardedService.super.resourceOf(operation, input, caller);
        if (resource == null || !resource.name().contains("/")) {
            return resource;
        }
        String name = resource.name().substring(0, resource.name().indexOf('/'));
        return new Resource(
                resource.account(),
                resource.region(),
                name,
                Tables.arn(Tables.address(resource.account(), resource.region(), name)));
    }

    @Override
    public void rejectInvalid(List<Violation> violations) {
        throw TableError.VALIDATION.because(Violation.describe(violations));
    }

    @Override
    public @Nullable AwsException explain(Throwable failure, AwsRequest request) {
        if (failure instanceof Rejection rejection && rejection.reason() instanceof TableError error) {
            return codeOf(error).because(rejection.getMessage());
        }
        return EngineErrors.explain(failure, TablesErrors.LIMIT_EXCEEDED);
    }

    private static ErrorCode codeOf(TableError error) {
        return switch (error) {
            case IDEMPOTENT_PARAMETER_MISMATCH -> TablesErrors.IDEMPOTENT_PARAMETER_MISMATCH;
            case RESOURCE_IN_USE -> TablesErrors.RESOURCE_IN_USE;
            case RESOURCE_NOT_FOUND -> TablesErrors.RESOURCE_NOT_FOUND;
            case VALIDATION -> VALIDATION;
        };
    }
}
