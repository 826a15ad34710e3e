package io.khlong.internal.server;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.kit.LogLimiter;
import io.khlong.internal.plugin.KmsRules;
import io.khlong.internal.wire.aws.AwsCall;
import io.khlong.internal.wire.aws.AwsService;
import io.khlong.internal.wire.aws.Interceptor;
import io.khlong.internal.wire.aws.Resource;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * For a server without a key file, which cannot encrypt what a resource asks it to.
 *
 * @param warnings since every put of an object can ask
 * @param refuses whether it holds real data, as a durable one with access keys does. Any other only warns
 */
record KmsGuard(Map<AwsService, KmsRules> rules, boolean refuses, LogLimiter warnings) implements Interceptor {
    private static final System.Logger LOG = System.getLogger(KmsGuard.class.getName());

    private static final String REFUSAL =
            "This server would store the data in plain text, because it was started without"
                    + " --encryption-key-file. Start it with that, or ask for no KMS encryption.";

    @Override
    public <I, O> CompletableFuture<O> intercept(AwsCall<I, O> call) {
        KmsRules own = requireNonNull(rules.get(call.service()));
        if (!own.asksForKms(call.operation().name(), call.input())) {
            return call.proceed();
        }
        Resource resource = call.resource();
        if (!refuses || resource == null) {
            return proceedAndWarn(call);
        }
        return own.hasKey(resource)
                .thenCompose(
                        hasKey -> hasKey ? proceedAndWarn(call) : CompletableFuture.failedFuture(own.refusal(REFUSAL)));
    }

    private <I, O> CompletableFuture<O> proceedAndWarn(AwsCall<I, O> call) {
        return call.proceed().thenApply(output -> {
            Resource resource = call.resource();
            String asked = call.operation().name() + " asked for KMS encryption"
                    + (resource == null ? "" : " of " + resource.arn());
            if (warnings.isNews(asked, System.currentTimeMillis())) {
                LOG.log(
                        Level.WARNING,
                        asked
                                + ", but the data is NOT encrypted: Khlong does not call KMS, and has no --encryption-key-file");
            }
            return output;
        });
    }
}
