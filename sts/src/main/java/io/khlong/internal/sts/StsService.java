package io.khlong.internal.sts;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.kit.Arn;
import io.khlong.internal.sts.model.GetCallerIdentityResponse;
import io.khlong.internal.sts.model.StsModel;
import io.khlong.internal.sts.model.StsOperations;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.AwsService;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Routes;
import io.khlong.internal.wire.aws.ServiceModel;
import io.khlong.internal.wire.shape.Violation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one STS call that tools such as Terraform make to learn their account. */
public final class StsService implements AwsService {
    @Override
    public ServiceModel model() {
        return StsModel.SERVICE;
    }

    @Override
    public void register(Routes routes) {
        routes.add(StsOperations.GET_CALLER_IDENTITY, (input, request) -> {
            Caller caller = request.caller();
            return completedFuture(GetCallerIdentityResponse.builder()
                    .userId(caller.account())
                    .account(caller.account())
                    .arn(Arn.ofAccountRoot(caller.account(), caller.region()))
                    .build());
        });
    }

    @Override
    public void rejectInvalid(List<Violation> violations) {
        throw ErrorCode.of("ValidationError", 400).because(Violation.describe(violations));
    }

    @Override
    public @Nullable AwsException explain(Throwable failure, AwsRequest request) {
        return null;
    }
}
