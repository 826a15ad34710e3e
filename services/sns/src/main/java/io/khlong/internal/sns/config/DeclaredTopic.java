package io.khlong.internal.sns.config;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.kit.Arn;
import io.khlong.internal.plugin.config.Applier;
import io.khlong.internal.plugin.config.AttributeKeys;
import io.khlong.internal.plugin.config.ConfigNode;
import io.khlong.internal.plugin.config.ConfigScope;
import io.khlong.internal.plugin.config.ConfigSection;
import io.khlong.internal.plugin.config.Declared;
import io.khlong.internal.plugin.config.DeclaredKind;
import io.khlong.internal.plugin.config.JsonForm;
import io.khlong.internal.sns.model.CreateTopicInput;
import io.khlong.internal.sns.model.GetTopicAttributesInput;
import io.khlong.internal.sns.model.PutDataProtectionPolicyInput;
import io.khlong.internal.sns.model.SetTopicAttributesInput;
import io.khlong.internal.sns.model.SnsOperations;
import io.khlong.internal.sns.model.Tag;
import io.khlong.internal.sns.model.TagResourceRequest;
import io.khlong.internal.sns.settings.TopicSettings;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.LocalClient;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A topic in the config file, with its subscriptions. */
public final class DeclaredTopic implements Declared {
    static final String KEY = "topics";

    public static final DeclaredKind KIND = new DeclaredKind(KEY, "topic", "sns", "", DeclaredTopic::new);

    private static final String DATA_PROTECTION_POLICY = "DataProtectionPolicy";
    private static final AttributeKeys ATTRIBUTES = new AttributeKeys(Map.ofEntries(
            Map.entry("DisplayName", ConfigNode::text),
            Map.entry("Policy", JsonForm.TEXT::write),
            Map.entry("DeliveryPolicy", JsonForm.SETTINGS::write),
            Map.entry("ArchivePolicy", JsonForm.SETTINGS::write),
            Map.entry(DATA_PROTECTION_POLICY, JsonForm.TEXT::write),
            Map.entry("SignatureVersion", ConfigNode::text),
            Map.entry("MaximumMessageSize", ConfigNode::text),
            Map.entry("ContentBasedDeduplication", AttributeKeys.FLAG),
            Map.entry("FifoThroughputScope", ConfigNode::text),
            Map.entry("TracingConfig", ConfigNode::text),
            Map.entry("KmsMasterKeyId", ConfigNode::text)));

    private static final String ARCHIVE_POLICY = "ArchivePolicy";

    private final ConfigScope scope;
    private final String name;
    private final String arn;
    private final ConfigSection section;
    private final boolean fifo;
    private final Map<String, String> attributes;
    private final @Nullable String archivePolicy;
    private final List<Tag> tags = new ArrayList<>();
    private final Map<String, DeclaredSubscription> subscriptions = new LinkedHashMap<>();

    private DeclaredTopic(ConfigScope scope, ConfigNode node) {
        this.scope = scope;
        name = node.key();
        arn = scope.arnOf(KEY, name);
        section = new ConfigSection(node, ATTRIBUTES.keysWith(List.of("subscriptions", "fifo", "FifoTopic", "tags")));
        fifo = AttributeKeys.isFifo(section);
        attributes = ATTRIBUTES.in(section);
        archivePolicy = attributes.remove(ARCHIVE_POLICY);
        AttributeKeys.tagsIn(section).forEach((key, value) -> tags.add(new Tag(key, value)));
        for (ConfigNode item :
                section.get("subscriptions").map(ConfigNode::items).orElse(List.of())) {
            DeclaredSubscription subscription = new DeclaredSubscription(scope, name, item);
            if (subscriptions.put(subscription.target(), subscription) != null) {
                throw item.mistake("this endpoint is subscribed to '" + name + "' twice");
            }
        }
    }

    @Override
    public List<Consumer<Applier>> steps() {
        return List.of(this::apply);
    }

    private void apply(Applier applier) {
        applier.run(scope, KEY, "topic '" + name + "'", section, sns -> ensure(sns, attributes));
        subscriptions.values().forEach(subscription -> subscription.apply(applier));
    }

    @Override
    public void applyExpiry(Applier applier) {
        String policy = archivePolicy;
        if (policy != null) {
            applier.run(
                    scope, KEY, "topic '" + name + "'", section, sns -> ensure(sns, Map.of(ARCHIVE_POLICY, policy)));
        }
    }

    private void ensure(LocalClient sns, Map<String, String> wanted) {
        Map<String, String> given = new TreeMap<>(wanted);
        String protection = given.remove(DATA_PROTECTION_POLICY);
        Map<String, String> typed = new TreeMap<>(given);
        typed.put("FifoTopic", String.valueOf(fifo));
        try {
            sns.call(SnsOperations.CREATE_TOPIC, new CreateTopicInput(name, typed, tags, protection));
        } catch (AwsException e) {
            if (!exists(sns)) {
                throw e;
            }
            given.forEach((key, value) -> sns.call(
                    SnsOperations.SET_TOPIC_ATTRIBUTES,
                    new SetTopicAttributesInput(
                            arn,
                            key,
                            value.isEmpty() ? TopicSettings.resetValue(requireNonNull(Arn.parse(arn)), key) : value)));
            if (protection != null) {
                sns.call(SnsOperations.PUT_DATA_PROTECTION_POLICY, new PutDataProtectionPolicyInput(arn, protection));
            }
            sns.call(SnsOperations.TAG_RESOURCE, new TagResourceRequest(arn, tags));
        }
    }

    private boolean exists(LocalClient sns) {
        try {
            var unused = sns.call(SnsOperations.GET_TOPIC_ATTRIBUTES, new GetTopicAttributesInput(arn));
            return true;
        } catch (AwsException e) {
            // It is missing, or no topic can have the name. CreateTopic's own error says it better.
            return false;
        }
    }
}
