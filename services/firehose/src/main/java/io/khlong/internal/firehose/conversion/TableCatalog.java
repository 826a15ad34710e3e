package io.khlong.internal.firehose.conversion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.firehose.settings.Conversion;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.outbound.AwsHosts;
import io.khlong.internal.outbound.CallFailedException;
import io.khlong.internal.outbound.HttpCall;
import io.khlong.internal.outbound.HttpReply;
import io.khlong.internal.outbound.Outbound;
import io.khlong.internal.wire.text.Excerpt;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds table schemas: among those that were configured, and then in Glue. */
public final class TableCatalog {
    private static final int MAX_REPLY_BYTES = 2 << 20;

    private volatile Map<String, TableSchema> configured;
    private final @Nullable URI glue;
    private final Outbound outbound;

    public TableCatalog(Map<String, TableSchema> configured, @Nullable URI glue, Outbound outbound) {
        this.configured = configured;
        this.glue = glue;
        this.outbound = outbound;
    }

    public void configure(Map<String, TableSchema> tables) {
        configured = tables;
    }

    /** Fails with a {@link CallFailedException} that says why there is no schema. */
    public CompletableFuture<TableSchema> find(Conversion.Table table, String region) {
        TableSchema known = configured.get(table.qualifiedName());
        if (known != null && table.version().equals(Conversion.Table.LATEST)) {
            return completedFuture(known);
        }
        if (glue == null) {
            String reason = known == null
                    ? "give it with --table-schema, or set --glue-endpoint"
                    : "a table given with --table-schema has no VersionId but LATEST";
            return CompletableFuture.failedFuture(new CallFailedException(reason, true));
        }
        return outbound.sendSigned(request(AwsHosts.inRegion(glue, region), table), "glue", region)
                .thenApply(TableCatalog::read);
    }

    private static HttpCall request(URI glue, Conversion.Table table) {
        ObjectNode body = JsonDocuments.newObject().put("DatabaseName", table.database());
        // Without one Glue takes the signing key's account, which the stream's need not be.
        if (!table.catalogId().isEmpty()) {
            body.put("CatalogId", table.catalogId());
        }
        boolean latest = table.version().equals(Conversion.Table.LATEST);
        if (latest) {
            body.put("Name", table.name());
        } else {
            body.put("TableName", table.name()).put("VersionId", table.version());
        }
        return HttpCall.of("POST", glue, JsonDocuments.write(body).getBytes(UTF_8))
                .withHeader("Content-Type", "application/x-amz-json-1.1")
                .withHeader("X-Amz-Target", latest ? "AWSGlue.GetTable" : "AWSGlue.GetTableVersion")
                .withMaxReplyBytes(MAX_REPLY_BYTES);
    }

    private static TableSchema read(HttpReply reply) {
        ObjectNode body = JsonDocuments.parseObject(reply.text());
        if (!reply.isSuccess() || body == null) {
            throw new CallFailedException("Glue answered " + reply.status() + " " + Excerpt.of(reply.text()), true);
        }
        JsonNode table = body.has("TableVersion") ? body.path("TableVersion").path("Table") : body.path("Table");
        String columns = table.path("StorageDescriptor")
                .path("Columns")
                .valueStream()
                .map(column -> "`" + column.path("Name").stringValue("") + "` "
                        + column.path("Type").stringValue(""))
                .collect(Collectors.joining(", "));
        try {
            return TableSchema.parse(columns);
        } catch (IllegalArgumentException e) {
            throw new CallFailedException(
                    columns.isEmpty() ? "its StorageDescriptor has no Columns" : "in its columns, " + e.getMessage(),
                    true);
        }
    }
}
