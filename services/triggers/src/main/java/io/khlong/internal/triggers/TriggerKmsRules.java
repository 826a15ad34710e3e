package io.khlong.internal.triggers;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.plugin.KmsRules;
import io.khlong.internal.triggers.api.MappingDocuments;
import io.khlong.internal.triggers.model.CreateEventSourceMappingRequest;
import io.khlong.internal.triggers.model.UpdateEventSourceMappingRequest;
import io.khlong.internal.triggers.settings.TriggerError;
import io.khlong.internal.triggers.trigger.TriggerCommands;
import io.khlong.internal.triggers.trigger.Triggers;
import io.khlong.internal.wire.aws.Resource;
import java.util.concurrent.CompletableFuture;

/** A trigger can ask for its filter criteria to be encrypted. */
record TriggerKmsRules(Engine engine) implements KmsRules {
    @Override
    public boolean asksForKms(String operation, Object input) {
        String key = input instanceof CreateEventSourceMappingRequest create
                ? create.kmsKeyArn()
                : input instanceof UpdateEventSourceMappingRequest update ? update.kmsKeyArn() : null;
        return key != null && !key.isEmpty();
    }

    @Override
    public CompletableFuture<Boolean> hasKey(Resource resource) {
        return engine.submit(
                        Triggers.address(
                                resource.account(),
                                resource.region(),
                                resource.name().replace(Triggers.ARN_PREFIX, "")),
                        new TriggerCommands.Describe())
                .thenApply(found -> found.filter(trigger -> MappingDocuments.parse(
                                        trigger.definition().document())
                                .has("KMSKeyArn"))
                        .isPresent());
    }

    @Override
    public RuntimeException refusal(String message) {
        return TriggerError.INVALID_PARAMETER.because(message);
    }
}
