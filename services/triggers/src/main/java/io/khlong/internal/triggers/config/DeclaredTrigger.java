package io.khlong.internal.triggers.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.outbound.HttpCall;
import io.khlong.internal.plugin.config.Applier;
import io.khlong.internal.plugin.config.AttributeKeys;
import io.khlong.internal.plugin.config.ConfigNode;
import io.khlong.internal.plugin.config.ConfigScope;
import io.khlong.internal.plugin.config.ConfigSection;
import io.khlong.internal.plugin.config.Declared;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.plugin.config.JsonForm;
import io.khlong.internal.triggers.api.MappingDocuments;
import io.khlong.internal.triggers.api.Mappings;
import io.khlong.internal.triggers.api.TriggersService;
import io.khlong.internal.triggers.model.TriggersOperations;
import io.khlong.internal.triggers.settings.TriggerSettings;
import io.khlong.internal.triggers.trigger.TriggerCommands;
import io.khlong.internal.triggers.trigger.Triggers;
import io.khlong.internal.wire.aws.LocalClient;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A trigger in the config file. Its UUID follows from its name, so that each start finds it again. */
public final class DeclaredTrigger implements Declared {
    private static final String KEY = "triggers";
    public static final DeclaredKind KIND =
            new DeclaredKind(KEY, "trigger", "lambda", Triggers.ARN_PREFIX, DeclaredTrigger::new);

    /** The keys that are members of the API's request as they stand. */
    private static final List<String> NUMBERS = List.of(
            "BatchSize",
            "MaximumBatchingWindowInSeconds",
            "ParallelizationFactor",
            "MaximumRetryAttempts",
            "MaximumRecordAgeInSeconds",
            "TumblingWindowInSeconds");

    private static final List<String> SWITCHES = List.of("Enabled", "BisectBatchOnFunctionError");
    private static final List<String> OTHERS = List.of(
            "queue",
            "stream",
            "function",
            "url",
            "timeout-seconds",
            "filters",
            "report-batch-item-failures",
            "maximum-concurrency",
            "starting-position",
            "starting-position-timestamp",
            "on-failure",
            "tags");
    private static final List<String> DESTINATIONS = List.of("queue", "topic", "bucket");
    private static final List<String> UNCHANGEABLE =
            List.of(TriggerSettings.SOURCE, "StartingPosition", "StartingPositionTimestamp");

    private final ConfigScope scope;
    private final String name;
    private final ConfigSection section;
    private final ObjectNode request = JsonDocuments.newObject();
    private final Map<String, String> tags;

    /** The members that the API does not have. */
    private final ObjectNode extras = JsonDocuments.newObject();

    private DeclaredTrigger(ConfigScope scope, ConfigNode node) {
        this.scope = scope;
        name = node.key();
        section = new ConfigSection(
                node, Stream.of(OTHERS, NUMBERS, SWITCHES).flatMap(List::stream).toList());
        tags = AttributeKeys.tagsIn(section);
        extras.put(TriggerSettings.NAME, name);
        readSource();
        readTarget();
        NUMBERS.forEach(member -> section.get(member).ifPresent(value -> request.put(member, value.integer())));
        SWITCHES.forEach(member -> section.get(member).ifPresent(value -> request.put(member, value.flag())));
        section.get("maximum-concurrency")
                .ifPresent(most -> request.putObject("ScalingConfig").put("MaximumConcurrency", most.integer()));
        section.get("report-batch-item-failures")
                .filter(ConfigNode::flag)
                .ifPresent(on -> request.putArray("FunctionResponseTypes").add("ReportBatchItemFailures"));
        section.get("filters").ifPresent(filters -> {
            ArrayNode list = request.putObject("FilterCriteria").putArray("Filters");
            filters.items().forEach(pattern -> list.addObject().put("Pattern", JsonForm.FILTER.write(pattern)));
        });
        section.get("on-failure").ifPresent(value -> {
            ConfigSection destination = new ConfigSection(value, DESTINATIONS);
            request.putObject("DestinationConfig")
                    .putObject("OnFailure")
                    .put("Destination", destinationArn(destination));
        });
    }

    private void readSource() {
        String kind = section.oneOf(List.of("queue", "stream"), "a trigger");
        request.put(
                TriggerSettings.SOURCE,
                scope.resolve(kind + "s", section.get(kind).orElseThrow()));
        Optional<ConfigNode> time = section.get("starting-position-timestamp");
        time.ifPresent(value -> request.put("StartingPositionTimestamp", epochSecondsOf(value)));
        section.get("starting-position")
                .map(ConfigNode::text)
                .or(() -> kind.equals("queue")
                        ? Optional.empty()
                        : Optional.of(time.isEmpty() ? "TRIM_HORIZON" : "AT_TIMESTAMP"))
                .ifPresent(start -> request.put("StartingPosition", start));
    }

    private static double epochSecondsOf(ConfigNode time) {
        try {
            return Instant.parse(time.text()).toEpochMilli() / 1000.0;
        } catch (DateTimeParseException | ArithmeticException e) {
            throw time.mistake("'" + time.key() + "' must be a time such as 2027-01-31T09:00:00Z");
        }
    }

    private void readTarget() {
        String kind = section.oneOf(List.of("function", "url"), "a trigger");
        ConfigNode target = section.get(kind).orElseThrow();
        // The API's request must name a function, even where a URL then takes its place.
        request.put(TriggerSettings.FUNCTION, kind.equals("url") ? "url" : target.text());
        if (kind.equals("url")) {
            if (!HttpCall.isUrl(target.text())) {
                throw target.mistake("'url' must be an http or https URL, such as http://host:8080/path");
            }
            extras.put(TriggerSettings.URL, target.text());
        }
        section.get("timeout-seconds").ifPresent(seconds -> {
            if (seconds.integer() < 1 || seconds.integer() > TriggerSettings.MAX_TIMEOUT_SECONDS) {
                throw seconds.mistake("'timeout-seconds' must be 1 to " + TriggerSettings.MAX_TIMEOUT_SECONDS);
            }
            extras.put(TriggerSettings.TIMEOUT, seconds.integer());
        });
    }

    private String destinationArn(ConfigSection destination) {
        String kind = destination.oneOf(DESTINATIONS, "'on-failure'");
        Arn arn = Arn.parse(scope.resolve(kind + "s", destination.get(kind).orElseThrow()));
        if (arn == null) {
            throw destination.node().mistake("'on-failure' must have a name or an ARN");
        }
        // A bucket's ARN has no region or account.
        return arn.service().equals("s3")
                ? "arn:" + Arn.partitionOf(scope.region()) + ":s3:::" + arn.resource()
                : arn.toString();
    }

    @Override
    public List<Consumer<Applier>> steps() {
        return List.of(applier -> applier.run(scope, KEY, "trigger '" + name + "'", section, this::apply));
    }

    private void apply(LocalClient lambda) {
        // For the model's limits.
        var unused = lambda.read(
                TriggersOperations.CREATE_EVENT_SOURCE_MAPPING,
                JsonDocuments.write(request).getBytes(UTF_8));
        ObjectNode wanted = request.deepCopy().setAll(extras);
        if (extras.has(TriggerSettings.URL)) {
            wanted.remove(TriggerSettings.FUNCTION);
        }
        UUID uuid = UUID.nameUUIDFromBytes((scope.account() + " " + scope.region() + " " + name).getBytes(UTF_8));
        Address trigger = Triggers.address(scope.account(), scope.region(), uuid.toString());
        Mappings mappings = ((TriggersService) lambda.service()).mappings();
        lambda.explained(() -> {
            Optional<TriggerCommands.Description> found = mappings.find(trigger).join();
            if (found.isEmpty()) {
                return mappings.create(trigger, wanted, tags).join();
            }
            update(mappings, trigger, found.get().definition().document(), wanted);
            return mappings.retag(trigger, tags, List.of()).join();
        });
    }

    private void update(Mappings mappings, Address trigger, String before, ObjectNode wanted) {
        ObjectNode current = MappingDocuments.parse(before);
        // A restart must not undo what an operator did to stop it.
        if (current.has("Enabled")) {
            wanted.putIfAbsent("Enabled", current.get("Enabled"));
        }
        var unused = MappingDocuments.complete(wanted, trigger);
        for (String member : UNCHANGEABLE) {
            if (!current.path(member).equals(wanted.path(member))) {
                throw section.blamedFor(member)
                        .mistake(
                                "trigger '" + name
                                        + "': its source and starting position cannot be changed; delete the trigger, or give this one another name");
            }
        }
        if (!current.equals(wanted)) {
            mappings.update(trigger, before, wanted).join();
        }
    }
}
