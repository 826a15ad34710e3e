package io.khlong.internal.buckets.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.buckets.model.AbortIncompleteMultipartUpload;
import io.khlong.internal.buckets.model.BucketLifecycleConfiguration;
import io.khlong.internal.buckets.model.BucketsOperations;
import io.khlong.internal.buckets.model.CORSRule;
import io.khlong.internal.buckets.model.CreateBucketConfiguration;
import io.khlong.internal.buckets.model.CreateBucketRequest;
import io.khlong.internal.buckets.model.DeleteBucketCorsRequest;
import io.khlong.internal.buckets.model.DeleteBucketLifecycleRequest;
import io.khlong.internal.buckets.model.FilterRule;
import io.khlong.internal.buckets.model.LifecycleExpiration;
import io.khlong.internal.buckets.model.LifecycleRule;
import io.khlong.internal.buckets.model.LifecycleRuleFilter;
import io.khlong.internal.buckets.model.NotificationConfiguration;
import io.khlong.internal.buckets.model.NotificationConfigurationFilter;
import io.khlong.internal.buckets.model.PutBucketLifecycleConfigurationRequest;
import io.khlong.internal.buckets.model.PutBucketNotificationConfigurationRequest;
import io.khlong.internal.buckets.model.PutBucketPolicyRequest;
import io.khlong.internal.buckets.model.PutBucketTaggingRequest;
import io.khlong.internal.buckets.model.QueueConfiguration;
import io.khlong.internal.buckets.model.S3KeyFilter;
import io.khlong.internal.buckets.model.Tag;
import io.khlong.internal.buckets.model.Tagging;
import io.khlong.internal.buckets.model.TopicConfiguration;
import io.khlong.internal.buckets.object.BucketError;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.plugin.config.Applier;
import io.khlong.internal.plugin.config.ConfigNode;
import io.khlong.internal.plugin.config.ConfigScope;
import io.khlong.internal.plugin.config.ConfigSection;
import io.khlong.internal.plugin.config.Declared;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.plugin.config.JsonForm;
import io.khlong.internal.plugin.config.ShapeDocument;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.LocalClient;
import io.khlong.internal.wire.aws.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A bucket in the config file. A configuration that the file does not name is left as it is. */
public final class DeclaredBucket implements Declared {
    private static final String KEY = "buckets";
    public static final DeclaredKind KIND = new DeclaredKind(KEY, "bucket", "s3", "", DeclaredBucket::new);

    private static final String EXPIRE = "expire-after-days";
    private static final String ABORT = "abort-uploads-after-days";

    private final ConfigScope scope;
    private final String name;
    private final ConfigSection section;
    private final List<Consumer<LocalClient>> settings = new ArrayList<>();
    private final List<Consumer<LocalClient>> lifecycle = new ArrayList<>();

    private DeclaredBucket(ConfigScope scope, ConfigNode node) {
        this.scope = scope;
        name = node.key();
        section = new ConfigSection(node, List.of("notifications", "lifecycle", "cors", "policy", "tags"));
        section.get("notifications").ifPresent(this::readNotifications);
        section.get("lifecycle").ifPresent(this::readLifecycle);
        section.get("cors").ifPresent(this::readCors);
        section.get("policy")
                .map(JsonForm.TEXT::write)
                .ifPresent(policy -> call(
                        BucketsOperations.PUT_BUCKET_POLICY,
                        PutBucketPolicyRequest.builder()
                                .bucket(name)
                                .policy(policy)
                                .build()));
        section.get("tags")
                .map(ConfigNode::textByKey)
                .ifPresent(tags -> call(
                        BucketsOperations.PUT_BUCKET_TAGGING,
                        PutBucketTaggingRequest.builder()
                                .bucket(name)
                                .tagging(new Tagging(tags.entrySet().stream()
                                        .map(tag -> new Tag(tag.getKey(), tag.getValue()))
                                        .toList()))
                                .build()));
    }

    private <I> void call(Operation<I, ?> operation, I input) {
        settings.add(s3 -> s3.call(operation, input));
    }

    private void readNotifications(ConfigNode list) {
        List<TopicConfiguration> topics = new ArrayList<>();
        List<QueueConfiguration> queues = new ArrayList<>();
        for (ConfigNode item : list.items()) {
            ConfigSection rule = new ConfigSection(item, List.of("queue", "topic", "events", "prefix", "suffix", "id"));
            String kind = rule.oneOf(List.of("queue", "topic"), "a notification");
            String arn = scope.resolve(kind + "s", rule.get(kind).orElseThrow());
            String id = idOf(rule, topics.size() + queues.size());
            List<String> events = rule.get("events")
                    .map(given -> given.items().stream().map(ConfigNode::text).toList())
                    .orElse(List.of("s3:ObjectCreated:*"));
            NotificationConfigurationFilter filter =
                    new NotificationConfigurationFilter(new S3KeyFilter(Stream.of("prefix", "suffix")
                            .flatMap(end -> rule.get(end).map(text -> new FilterRule(end, text.text())).stream())
                            .toList()));
            if (kind.equals("queue")) {
                queues.add(new QueueConfiguration(id, arn, events, filter));
            } else {
                topics.add(new TopicConfiguration(id, arn, events, filter));
            }
        }
        call(
                BucketsOperations.PUT_BUCKET_NOTIFICATION_CONFIGURATION,
                PutBucketNotificationConfigurationRequest.builder()
                        .bucket(name)
                        .notificationConfiguration(new NotificationConfiguration(topics, queues, null, null))
                        .build());
    }

    private void readLifecycle(ConfigNode list) {
        List<LifecycleRule> rules = new ArrayList<>();
        for (ConfigNode item : list.items()) {
            ConfigSection rule = new ConfigSection(item, List.of("prefix", EXPIRE, ABORT, "id"));
            rules.add(LifecycleRule.builder()
                    .id(idOf(rule, rules.size()))
                    .status("Enabled")
                    .filter(LifecycleRuleFilter.builder()
                            .prefix(rule.get("prefix").map(ConfigNode::text).orElse(""))
                            .build())
                    .expiration(rule.get(EXPIRE)
                            .map(days -> new LifecycleExpiration(null, days.integer(), null))
                            .orElse(null))
                    .abortIncompleteMultipartUpload(rule.get(ABORT)
                            .map(days -> new AbortIncompleteMultipartUpload(days.integer()))
                            .orElse(null))
                    .build());
        }
        if (rules.isEmpty()) {
            lifecycle.add(s3 ->
                    s3.call(BucketsOperations.DELETE_BUCKET_LIFECYCLE, new DeleteBucketLifecycleRequest(name, null)));
            return;
        }
        lifecycle.add(s3 -> s3.call(
                BucketsOperations.PUT_BUCKET_LIFECYCLE_CONFIGURATION,
                PutBucketLifecycleConfigurationRequest.builder()
                        .bucket(name)
                        .lifecycleConfiguration(new BucketLifecycleConfiguration(rules))
                        .build()));
    }

    private void readCors(ConfigNode list) {
        if (list.items().isEmpty()) {
            call(BucketsOperations.DELETE_BUCKET_CORS, new DeleteBucketCorsRequest(name, null));
            return;
        }
        ObjectNode request = JsonDocuments.newObject().put("Bucket", name);
        ArrayNode rules = request.putObject("CORSConfiguration").putArray("CORSRules");
        for (ConfigNode item : list.items()) {
            ObjectNode rule = new ShapeDocument(scope).structure(item, CORSRule.SHAPE);
            if (!rule.has("AllowedOrigins") || !rule.has("AllowedMethods")) {
                throw item.mistake("a CORS rule needs 'allowed-origins' and 'allowed-methods'");
            }
            rules.add(rule);
        }
        byte[] json = JsonDocuments.write(request).getBytes(UTF_8);
        settings.add(
                s3 -> s3.call(BucketsOperations.PUT_BUCKET_CORS, s3.read(BucketsOperations.PUT_BUCKET_CORS, json)));
    }

    /** The same at every start, since events and expiry headers show it. */
    private static String idOf(ConfigSection rule, int index) {
        return rule.get("id").map(ConfigNode::text).orElse("rule-" + (index + 1));
    }

    @Override
    public List<Consumer<Applier>> steps() {
        return List.of(applier -> applier.run(scope, KEY, "bucket '" + name + "'", section, this::ensure));
    }

    @Override
    public void applyExpiry(Applier applier) {
        lifecycle.forEach(setting -> applier.run(scope, KEY, "bucket '" + name + "'", section, setting));
    }

    private void ensure(LocalClient s3) {
        String constraint = scope.region().equals(Caller.DEFAULT_REGION) ? null : scope.region();
        try {
            s3.call(
                    BucketsOperations.CREATE_BUCKET,
                    CreateBucketRequest.builder()
                            .bucket(name)
                            .createBucketConfiguration(CreateBucketConfiguration.builder()
                                    .locationConstraint(constraint)
                                    .build())
                            .build());
        } catch (AwsException e) {
            if (!e.code().shape().equals(BucketError.BUCKET_ALREADY_OWNED.code)) {
                throw e;
            }
        }
        settings.forEach(setting -> setting.accept(s3));
    }
}
