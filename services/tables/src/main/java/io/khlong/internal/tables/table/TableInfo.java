package io.khlong.internal.tables.table;

import io.khlong.internal.kit.Tags;
import io.khlong.internal.tables.settings.IndexSettings;
import io.khlong.internal.tables.settings.TableSettings;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that the calls which describe a table show.
 *
 * @param timeToLive the attribute that holds it, if it is on
 */
public record TableInfo(
        UUID id,
        long createdAt,
        TableSettings settings,
        Tags tags,
        @Nullable String timeToLive,
        long items,
        long bytes,
        List<Index> indexes) {
    public record Index(IndexSettings settings, boolean backfilling, long items, long bytes) {}
}
