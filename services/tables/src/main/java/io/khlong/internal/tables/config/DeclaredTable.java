package io.khlong.internal.tables.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.plugin.config.Applier;
import io.khlong.internal.plugin.config.AttributeKeys;
import io.khlong.internal.plugin.config.ConfigNode;
import io.khlong.internal.plugin.config.ConfigScope;
import io.khlong.internal.plugin.config.ConfigSection;
import io.khlong.internal.plugin.config.Declared;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.tables.model.AttributeDefinition;
import io.khlong.internal.tables.model.CreateGlobalSecondaryIndexAction;
import io.khlong.internal.tables.model.CreateTableInput;
import io.khlong.internal.tables.model.DescribeTableInput;
import io.khlong.internal.tables.model.DescribeTimeToLiveInput;
import io.khlong.internal.tables.model.GlobalSecondaryIndexDescription;
import io.khlong.internal.tables.model.GlobalSecondaryIndexUpdate;
import io.khlong.internal.tables.model.KeySchemaElement;
import io.khlong.internal.tables.model.Projection;
import io.khlong.internal.tables.model.ProvisionedThroughput;
import io.khlong.internal.tables.model.ProvisionedThroughputDescription;
import io.khlong.internal.tables.model.TableDescription;
import io.khlong.internal.tables.model.TablesErrors;
import io.khlong.internal.tables.model.TablesOperations;
import io.khlong.internal.tables.model.Tag;
import io.khlong.internal.tables.model.TagResourceInput;
import io.khlong.internal.tables.model.TimeToLiveDescription;
import io.khlong.internal.tables.model.TimeToLiveSpecification;
import io.khlong.internal.tables.model.UpdateTableInput;
import io.khlong.internal.tables.model.UpdateTimeToLiveInput;
import io.khlong.internal.tables.table.Tables;
import io.khlong.internal.wire.aws.LocalClient;
import io.khlong.internal.wire.text.Excerpt;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table in the config file, with its indexes. Nothing that holds data is ever deleted or rebuilt to match the file. */
public final class DeclaredTable implements Declared {
    private static final String KEY = "tables";
    public static final DeclaredKind KIND =
            new DeclaredKind(KEY, "table", Tables.SERVICE, Tables.RESOURCE_PREFIX, DeclaredTable::new);

    private static final String PARTITION_KEY = "partition-key";
    private static final String SORT_KEY = "sort-key";
    private static final String TIME_TO_LIVE = "time-to-live";
    private static final String PROTECTION = "deletion-protection";
    private static final String INDEXES = "indexes";
    private static final String PROJECTION = "projection";
    private static final String INCLUDE = "include";

    /** The key of the table or of an index. */
    private record Keyed(ConfigSection section, List<KeySchemaElement> schema, List<AttributeDefinition> definitions) {}

    private record Index(String name, Keyed key, Projection projection) {}

    private final ConfigScope scope;
    private final String name;
    private final ConfigSection section;
    private final Keyed key;
    private final List<Index> indexes;
    private final Optional<String> timeToLive;
    private final Optional<Boolean> protection;
    private final List<Tag> tags;

    private DeclaredTable(ConfigScope scope, ConfigNode node) {
        this.scope = scope;
        name = node.key();
        section = new ConfigSection(node, List.of(PARTITION_KEY, SORT_KEY, INDEXES, TIME_TO_LIVE, PROTECTION, "tags"));
        key = keyIn(section);
        indexes = section.get(INDEXES).map(ConfigNode::named).orElse(List.of()).stream()
                .map(DeclaredTable::indexIn)
                .toList();
        timeToLive = section.get(TIME_TO_LIVE).map(ConfigNode::text);
        protection = section.get(PROTECTION).map(ConfigNode::flag);
        tags = AttributeKeys.tagsIn(section).entrySet().stream()
                .map(tag -> new Tag(tag.getKey(), tag.getValue()))
                .toList();
    }

    private static Keyed keyIn(ConfigSection section) {
        ConfigNode partition = section.get(PARTITION_KEY)
                .orElseThrow(
                        () -> section.node().mistake("'" + section.node().key() + "' needs a '" + PARTITION_KEY + "'"));
        List<AttributeDefinition> definitions = Stream.concat(Stream.of(partition), section.get(SORT_KEY).stream())
                .map(DeclaredTable::attributeIn)
                .toList();
        List<KeySchemaElement> schema = IntStream.range(0, definitions.size())
                .mapToObj(i -> new KeySchemaElement(definitions.get(i).attributeName(), i == 0 ? "HASH" : "RANGE"))
                .toList();
        return new Keyed(section, schema, definitions);
    }

    /** A name alone is a string. */
    private static AttributeDefinition attributeIn(ConfigNode node) {
        if (node.isText()) {
            return new AttributeDefinition(node.text(), "S");
        }
        ConfigSection attribute = new ConfigSection(node, List.of("name", "type"));
        String type = attribute
                .get("type")
                .map(given -> oneOf(given, List.of("S", "N", "B")))
                .orElse("S");
        return new AttributeDefinition(
                attribute
                        .get("name")
                        .orElseThrow(() -> node.mistake("'" + node.key() + "' needs a 'name'"))
                        .text(),
                type);
    }

    private static Index indexIn(ConfigNode node) {
        ConfigSection index = new ConfigSection(node, List.of(PARTITION_KEY, SORT_KEY, PROJECTION, INCLUDE));
        List<String> included = index.get(INCLUDE)
                .map(names -> names.items().stream().map(ConfigNode::text).toList())
                .orElse(null);
        String type = index.get(PROJECTION)
                .map(given -> oneOf(given, List.of("ALL", "KEYS_ONLY", "INCLUDE")))
                .orElse(included == null ? "ALL" : "INCLUDE");
        return new Index(node.key(), keyIn(index), new Projection(type, included));
    }

    private static String oneOf(ConfigNode node, List<String> allowed) {
        if (!allowed.contains(node.text())) {
            throw node.mistake("'" + node.key() + "' must be one of " + String.join(", ", allowed) + ", not '"
                    + Excerpt.of(node.text()) + "'");
        }
        return node.text();
    }

    @Override
    public List<Consumer<Applier>> steps() {
        return List.of(applier -> {
            run(applier, section, this::create);
            indexes.forEach(index -> run(applier, index.key.section, tables -> addIndex(tables, index)));
            run(applier, section, this::configure);
        });
    }

    private void run(Applier applier, ConfigSection blamed, Consumer<LocalClient> step) {
        applier.run(scope, KEY, "table '" + name + "'", blamed, step);
    }

    private void create(LocalClient tables) {
        Optional<TableDescription> found = Applier.find(TablesErrors.RESOURCE_NOT_FOUND, () -> describe(tables));
        if (found.isEmpty()) {
            tables.call(
                    TablesOperations.CREATE_TABLE,
                    CreateTableInput.builder()
                            .tableName(name)
                            .keySchema(key.schema)
                            .attributeDefinitions(key.definitions)
                            .billingMode("PAY_PER_REQUEST")
                            .build());
        } else if (!matches(key, found.get().keySchema(), found.get())) {
            throw section.node().mistake("the table '" + name + "' exists with another key, which cannot be changed");
        }
    }

    private static boolean matches(Keyed key, @Nullable List<KeySchemaElement> schema, TableDescription table) {
        return key.schema.equals(schema)
                && requireNonNull(table.attributeDefinitions()).containsAll(key.definitions);
    }

    private void addIndex(LocalClient tables, Index index) {
        TableDescription table = describe(tables);
        Optional<GlobalSecondaryIndexDescription> found = Stream.ofNullable(table.globalSecondaryIndexes())
                .flatMap(List::stream)
                .filter(each -> index.name.equals(each.indexName()))
                .findFirst();
        if (found.isEmpty()) {
            // An index of a provisioned table must have a throughput, and the file has no key for one.
            ProvisionedThroughputDescription own = requireNonNull(table.provisionedThroughput());
            long read = requireNonNull(own.readCapacityUnits());
            ProvisionedThroughput throughput =
                    read == 0 ? null : new ProvisionedThroughput(read, requireNonNull(own.writeCapacityUnits()));
            CreateGlobalSecondaryIndexAction create = new CreateGlobalSecondaryIndexAction(
                    index.name, index.key.schema, index.projection, throughput, null, null);
            tables.call(
                    TablesOperations.UPDATE_TABLE,
                    UpdateTableInput.builder()
                            .tableName(name)
                            .attributeDefinitions(index.key.definitions)
                            .globalSecondaryIndexUpdates(List.of(new GlobalSecondaryIndexUpdate(null, create, null)))
                            .build());
        } else if (!matches(index.key, found.get().keySchema(), table)
                || !index.projection.equals(found.get().projection())) {
            throw index.key
                    .section
                    .node()
                    .mistake("the index '" + index.name
                            + "' exists with another key or projection; delete it, or give this one another name");
        }
    }

    private void configure(LocalClient tables) {
        protection.ifPresent(wanted -> tables.call(
                TablesOperations.UPDATE_TABLE,
                UpdateTableInput.builder()
                        .tableName(name)
                        .deletionProtectionEnabled(wanted)
                        .build()));

        if (!tags.isEmpty()) {
            tables.call(TablesOperations.TAG_RESOURCE, new TagResourceInput(scope.arnOf(KEY, name), tags));
        }
    }

    @Override
    public void applyExpiry(Applier applier) {
        timeToLive.ifPresent(wanted -> run(applier, section, tables -> setTimeToLive(tables, wanted)));
    }

    /** An empty name turns it off. */
    private void setTimeToLive(LocalClient tables, String wanted) {
        TimeToLiveDescription now =
                requireNonNull(tables.call(TablesOperations.DESCRIBE_TIME_TO_LIVE, new DescribeTimeToLiveInput(name))
                        .timeToLiveDescription());
        String current = requireNonNullElse(now.attributeName(), "");
        if (current.equals(wanted)) {
            return;
        }
        if (!current.isEmpty()) {
            tables.call(
                    TablesOperations.UPDATE_TIME_TO_LIVE,
                    new UpdateTimeToLiveInput(name, new TimeToLiveSpecification(false, current)));
        }
        if (!wanted.isEmpty()) {
            tables.call(
                    TablesOperations.UPDATE_TIME_TO_LIVE,
                    new UpdateTimeToLiveInput(name, new TimeToLiveSpecification(true, wanted)));
        }
    }

    private TableDescription describe(LocalClient tables) {
        return requireNonNull(tables.call(TablesOperations.DESCRIBE_TABLE, new DescribeTableInput(name))
                .table());
    }
}
