package io.khlong.internal.tables;

import io.khlong.internal.engine.runtime.Engine;
import io.khlong.internal.plugin.KmsRules;
import io.khlong.internal.tables.item.TableError;
import io.khlong.internal.tables.model.CreateTableInput;
import io.khlong.internal.tables.model.SSESpecification;
import io.khlong.internal.tables.model.UpdateTableInput;
import io.khlong.internal.tables.table.TableCommands;
import io.khlong.internal.tables.table.Tables;
import io.khlong.internal.wire.aws.Resource;
import java.util.concurrent.CompletableFuture;

/** A table asks for KMS with its {@code SSESpecification}. */
record TablesKmsRules(Engine engine) implements KmsRules {
    @Override
    public boolean asksForKms(String operation, Object input) {
        SSESpecification encryption = input instanceof CreateTableInput create
                ? create.sseSpecification()
                : input instanceof UpdateTableInput update ? update.sseSpecification() : null;
        return encryption != null && Boolean.TRUE.equals(encryption.enabled());
    }

    @Override
    public CompletableFuture<Boolean> hasKey(Resource resource) {
        return engine.submit(
                        Tables.address(resource.account(), resource.region(), resource.name()),
                        new TableCommands.Describe())
                .handle((table, missing) -> table != null && table.settings().kmsKey() != null);
    }

    @Override
    public RuntimeException refusal(String message) {
        return TableError.VALIDATION.because(message);
    }
}
