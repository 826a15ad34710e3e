package io.khlong.internal.buckets.api;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.khlong.internal.buckets.bucket.BucketCommands;
import io.khlong.internal.buckets.bucket.BucketHome;
import io.khlong.internal.buckets.bucket.EventCause;
import io.khlong.internal.buckets.model.BucketsOperations;
import io.khlong.internal.buckets.model.FilterRule;
import io.khlong.internal.buckets.model.NotificationConfiguration;
import io.khlong.internal.buckets.model.NotificationConfigurationFilter;
import io.khlong.internal.buckets.model.PutBucketNotificationConfigurationRequest;
import io.khlong.internal.buckets.model.QueueConfiguration;
import io.khlong.internal.buckets.model.S3KeyFilter;
import io.khlong.internal.buckets.model.TopicConfiguration;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.buckets.settings.BucketSettings;
import io.khlong.internal.buckets.settings.EventRule;
import io.khlong.internal.engine.handoff.CheckReceiver;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.Uuids;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.ResourceNames;
import io.khlong.internal.kit.TopicHandover;
import io.khlong.internal.sqs.message.QueueTarget;
import io.khlong.internal.wire.aws.AwsRequest;
import io.khlong.internal.wire.aws.RestService;
import io.khlong.internal.wire.query.Parameters;
import io.khlong.internal.wire.rest.RestCall;
import io.khlong.internal.wire.shape.MalformedInputException;
import io.khlong.internal.wire.shape.NoOutput;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Setting and reading where a bucket's events go. */
record NotificationOperations(BucketClient buckets) {
    private static final int MAX_RULES = 100;
    private static final int MAX_ID_LENGTH = 255;

    /** The others are of features that a bucket here cannot have. */
    private static final Pattern EVENTS = Pattern.compile(
            "s3:(?:ObjectCreated:(?:\\*|Put|Post|Copy|CompleteMultipartUpload)"
                    + "|(?:ObjectRemoved|LifecycleExpiration):(?:\\*|Delete|DeleteMarkerCreated)|ObjectTagging:(?:\\*|Put|Delete))");

    /** A queue's or a topic's configuration. */
    private record Given(
            String noun,
            String id,
            String arn,
            List<String> events,
            @Nullable NotificationConfigurationFilter filter) {}

    void register(CheckedRoutes routes) {
        routes.add(BucketsOperations.PUT_BUCKET_NOTIFICATION_CONFIGURATION, this::put);
        routes.add(
                BucketsOperations.GET_BUCKET_NOTIFICATION_CONFIGURATION,
                (input, request) -> buckets.submit(
                                request, input.bucket(), new BucketCommands.GetDocument(BucketSettings.NOTIFICATION))
                        .thenApply(document ->
                                SettingDocuments.read(NotificationConfiguration.SHAPE, document.orElse("{}"))));
    }

    /** For a notification or a lifecycle rule. */
    static String idOr(@Nullable String given) {
        if (given != null && given.length() > MAX_ID_LENGTH) {
            throw BucketError.invalidArgument(
                    "ID length should not exceed allowed limit of " + MAX_ID_LENGTH, "ID", given);
        }
        return given == null || given.isEmpty()
                ? Uuids.random(ThreadLocalRandom.current()).toString()
                : given;
    }

    private CompletableFuture<NoOutput> put(PutBucketNotificationConfigurationRequest input, AwsRequest request) {
        NotificationConfiguration configuration = normalised(input.notificationConfiguration());
        List<Given> given = Stream.concat(
                        listOf(configuration.topicConfigurations())
                                .map(each -> new Given(
                                        "Topic",
                                        requireNonNull(each.id()),
                                        each.topicArn(),
                                        each.events(),
                                        each.filter())),
                        listOf(configuration.queueConfigurations())
                                .map(each -> new Given(
                                        "Queue",
                                        requireNonNull(each.id()),
                                        each.queueArn(),
                                        each.events(),
                                        each.filter())))
                .toList();
        if (given.size() > MAX_RULES) {
            throw BucketError.INVALID_ARGUMENT.because(
                    "A bucket can have at most " + MAX_RULES + " notification configurations.");
        }
        List<EventRule> rules =
                given.stream().map(NotificationOperations::ruleOf).toList();
        refuseRepeatedIds(rules);
        String document = SettingDocuments.of(NotificationConfiguration.SHAPE, configuration);
        BucketSettings settings =
                new BucketSettings(Map.of(BucketSettings.NOTIFICATION, document), Map.of(), List.of(), rules);
        boolean skip = Boolean.TRUE.equals(input.skipDestinationValidation());
        // The config file sets it again at each start, and so sends no test events.
        EventCause test = skip || request.rest() == null ? null : BucketClient.causeOf(request, "");
        return buckets.locate(request, input.bucket())
                .thenCompose(place -> skip ? completedFuture(Done.DONE) : checkDestinations(place.home(), given, rules))
                .thenRun(() -> refuseOverlaps(rules))
                .thenCompose(valid -> buckets.submit(
                        request,
                        input.bucket(),
                        new BucketCommands.Configure(BucketSettings.NOTIFICATION, settings, test)))
                .thenApply(done -> NoOutput.NO_OUTPUT);
    }

    private static NotificationConfiguration normalised(NotificationConfiguration given) {
        if (given.lambdaFunctionConfigurations() != null) {
            throw BucketError.unsupported(
                    "LambdaFunctionConfigurations. Notify a topic, and subscribe the function to that");
        }
        if (given.eventBridgeConfiguration() != null) {
            throw BucketError.unsupported("EventBridgeConfiguration");
        }
        return new NotificationConfiguration(
                listOf(given.topicConfigurations())
                        .map(each -> new TopicConfiguration(
                                idOr(each.id()), each.topicArn(), each.events(), normalised(each.filter())))
                        .toList(),
                listOf(given.queueConfigurations())
                        .map(each -> new QueueConfiguration(
                                idOr(each.id()), each.queueArn(), each.events(), normalised(each.filter())))
                        .toList(),
                null,
                null);
    }

    private static @Nullable NotificationConfigurationFilter normalised(
            @Nullable NotificationConfigurationFilter filter) {
        Map<String, FilterRule> byName = new LinkedHashMap<>();
        for (FilterRule rule : rulesOf(filter).toList()) {
            String given = rule.name();
            if (given == null || rule.value() == null) {
                throw RestService.malformedXml();
            }
            String name = Stream.of("Prefix", "Suffix")
                    .filter(given::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> BucketError.invalidArgument(
                            "filter rule name must be either prefix or suffix", "FilterRule.Name", given));
            if (byName.put(name, new FilterRule(name, rule.value())) != null) {
                throw BucketError.invalidArgument(
                        "Cannot specify more than one " + name.toLowerCase(Locale.ROOT) + " rule in a filter.",
                        "FilterRule.Name",
                        given);
            }
        }
        return byName.isEmpty()
                ? null
                : new NotificationConfigurationFilter(new S3KeyFilter(List.copyOf(byName.values())));
    }

    private static EventRule ruleOf(Given given) {
        boolean queue = given.noun().equals("Queue");
        Arn arn = Arn.parse(given.arn());
        if (arn == null
                || !arn.service().equals(queue ? "sqs" : "sns")
                || given.arn().length() > 400) {
            throw BucketError.invalidArgument("The ARN could not be parsed", given.noun(), given.arn());
        }
        if (ResourceNames.isFifo(arn.resource())) {
            throw BucketError.invalidArgument("FIFO queues and topics are not supported.", given.noun(), given.arn());
        }
        for (String event : given.events()) {
            if (!EVENTS.matcher(event).matches()) {
                throw BucketError.invalidArgument("The event is not supported for notifications", "Event", event);
            }
        }
        return new EventRule(
                given.id(),
                queue ? QueueTarget.address(arn) : TopicHandover.address(arn),
                given.events().stream().distinct().toList(),
                valueOf(given.filter(), "Prefix"),
                valueOf(given.filter(), "Suffix"));
    }

    /** As AWS documents, a filter's value is written as the key in an event is: with + for a space, and percent signs. */
    private static String valueOf(@Nullable NotificationConfigurationFilter filter, String name) {
        String value = rulesOf(filter)
                .filter(rule -> name.equals(rule.name()))
                .map(rule -> requireNonNull(rule.value()))
                .findFirst()
                .orElse("");
        try {
            return Parameters.decode(RestCall.asBytes(value));
        } catch (MalformedInputException notEncoded) {
            return value;
        }
    }

    private static void refuseRepeatedIds(List<EventRule> rules) {
        Set<String> ids = new HashSet<>();
        for (EventRule rule : rules) {
            if (!ids.add(rule.id())) {
                throw BucketError.invalidArgument(
                        "Same ID used for multiple configurations. IDs must be unique.", "Id", rule.id());
            }
        }
    }

    /** So a change makes at most one event, as on AWS. */
    private static void refuseOverlaps(List<EventRule> rules) {
        for (int i = 0; i < rules.size(); i++) {
            if (rules.subList(0, i).stream().anyMatch(rules.get(i)::overlaps)) {
                throw BucketError.INVALID_ARGUMENT.because(
                        "Configurations overlap. Two cannot cover the same event of the same key."
                                + " To tell several queues, notify a topic that they subscribe to.");
            }
        }
    }

    private CompletableFuture<Done> checkDestinations(BucketHome home, List<Given> given, List<EventRule> rules) {
        List<CompletableFuture<Optional<Refusal>>> checks = rules.stream()
                .map(rule -> buckets.engine().submit(rule.destination(), new CheckReceiver(home.origin())))
                .toList();
        return CompletableFuture.allOf(checks.toArray(CompletableFuture<?>[]::new))
                .thenApply(answered -> {
                    List<String> details = new ArrayList<>();
                    for (int i = 0; i < checks.size(); i++) {
                        Refusal refusal = checks.get(i).join().orElse(null);
                        if (refusal != null) {
                            int number = details.size() / 4 + 1;
                            String reason = refusal.cause() == Refusal.Cause.GONE
                                    ? "The destination " + given.get(i).noun().toLowerCase(Locale.ROOT)
                                            + " does not exist"
                                    : refusal.detail();
                            details.addAll(List.of(
                                    "ArgumentName" + number, given.get(i).arn(), "ArgumentValue" + number, reason));
                        }
                    }
                    if (!details.isEmpty()) {
                        throw BucketError.INVALID_ARGUMENT.because(
                                "Unable to validate the following destination configurations",
                                details.toArray(String[]::new));
                    }
                    return Done.DONE;
                });
    }

    private static Stream<FilterRule> rulesOf(@Nullable NotificationConfigurationFilter filter) {
        S3KeyFilter key = filter == null ? null : filter.key();
        return listOf(key == null ? null : key.filterRules());
    }

    private static <T> Stream<T> listOf(@Nullable List<T> items) {
        return items == null ? Stream.empty() : items.stream();
    }
}
