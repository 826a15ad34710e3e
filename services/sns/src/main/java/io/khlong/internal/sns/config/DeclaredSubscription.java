package io.khlong.internal.sns.config;

import static io.khlong.internal.plugin.config.AttributeKeys.DEAD_LETTER_QUEUE;
import static io.khlong.internal.plugin.config.AttributeKeys.REDRIVE_POLICY;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.JsonDocuments;
import io.khlong.internal.plugin.config.Applier;
import io.khlong.internal.plugin.config.AttributeKeys;
import io.khlong.internal.plugin.config.ConfigNode;
import io.khlong.internal.plugin.config.ConfigScope;
import io.khlong.internal.plugin.config.ConfigSection;
import io.khlong.internal.plugin.config.JsonForm;
import io.khlong.internal.sns.model.ListSubscriptionsByTopicInput;
import io.khlong.internal.sns.model.ListSubscriptionsByTopicResponse;
import io.khlong.internal.sns.model.SetSubscriptionAttributesInput;
import io.khlong.internal.sns.model.SnsOperations;
import io.khlong.internal.sns.model.SubscribeInput;
import io.khlong.internal.sns.model.Subscription;
import io.khlong.internal.wire.aws.AwsException;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.aws.LocalClient;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A subscription in the config file. Its one key for a protocol holds the endpoint. */
final class DeclaredSubscription {
    private static final String SCOPE = "FilterPolicyScope";
    private static final String RAW = "RawMessageDelivery";
    private static final String ROLE = "SubscriptionRoleArn";
    private static final AttributeKeys ATTRIBUTES = new AttributeKeys(Map.of(
            RAW,
            AttributeKeys.FLAG,
            "FilterPolicy",
            JsonForm.FILTER::write,
            SCOPE,
            ConfigNode::text,
            "DeliveryPolicy",
            JsonForm.SETTINGS::write,
            ROLE,
            ConfigNode::text));
    private static final List<String> TARGETS =
            List.of("queue", "firehose", "url", "lambda", "email", "email-json", "sms", "application");

    private final ConfigScope scope;
    private final String topic;
    private final ConfigSection section;
    private final String protocol;
    private final String endpoint;
    private final Map<String, String> attributes;

    DeclaredSubscription(ConfigScope scope, String topic, ConfigNode node) {
        this.scope = scope;
        this.topic = topic;
        section = new ConfigSection(
                node,
                ATTRIBUTES.keysWith(Stream.concat(TARGETS.stream(), Stream.of(DEAD_LETTER_QUEUE, REDRIVE_POLICY))
                        .toList()));
        String kind = section.oneOf(TARGETS, "a subscription");
        ConfigNode target = section.get(kind).orElseThrow();
        endpoint = switch (kind) {
            case "queue" -> scope.resolve("queues", target);
            case "firehose" -> scope.resolve("firehoses", target);
            case "lambda" ->
                target.text().startsWith("arn:")
                        ? target.text()
                        : new Arn("lambda", scope.region(), scope.account(), "function:" + target.text()).toString();
            default -> target.text();
        };
        protocol = switch (kind) {
            case "queue" -> "sqs";
            case "url" -> endpoint.startsWith("https:") ? "https" : "http";
            default -> kind;
        };
        attributes = ATTRIBUTES.in(section);
        if (protocol.equals("firehose")) {
            attributes.putIfAbsent(ROLE, scope.anyRole());
        }
        AttributeKeys.redrivePolicyIn(section).ifPresent(policy -> attributes.put(REDRIVE_POLICY, policy));
        section.get(DEAD_LETTER_QUEUE)
                .ifPresent(queue -> attributes.put(
                        REDRIVE_POLICY,
                        queue.text().isEmpty()
                                ? ""
                                : JsonDocuments.write(JsonDocuments.newObject()
                                        .put("deadLetterTargetArn", scope.resolve("queues", queue)))));
    }

    /** What tells it from the topic's other subscriptions. */
    String target() {
        return protocol + " " + endpoint;
    }

    void apply(Applier applier) {
        Arn queue = protocol.equals("sqs") ? Arn.parse(endpoint) : null;
        // A subscription that the queue's owner makes needs no confirmation.
        String owner = queue != null && Caller.isAccountId(queue.account()) ? queue.account() : scope.account();
        applier.run(
                scope,
                DeclaredTopic.KEY,
                "subscription to '" + topic + "'",
                section,
                sns -> ensure(sns.as(owner, scope.region())));
    }

    private void ensure(LocalClient sns) {
        try {
            subscribe(sns, attributes);
        } catch (AwsException e) {
            String listed = listed(sns.as(scope.account(), scope.region())).orElseThrow(() -> e);
            // A listing has no ARN for one that is pending, and Subscribe has none for a Firehose without its old role.
            String arn = protocol.equals("firehose") ? listed : subscribe(sns, Map.of());
            List<String> names = new ArrayList<>(attributes.keySet());
            names.sort(Comparator.comparingInt(this::turnOf));
            names.forEach(name -> sns.call(
                    SnsOperations.SET_SUBSCRIPTION_ATTRIBUTES,
                    new SetSubscriptionAttributesInput(arn, name, attributes.get(name))));
        }
    }

    /** A nested filter needs the body as its scope, and most content types need raw delivery: on first, and off last. */
    private int turnOf(String attribute) {
        return switch (attribute) {
            case SCOPE -> "MessageBody".equals(attributes.get(SCOPE)) ? -1 : 1;
            case RAW -> "true".equals(attributes.get(RAW)) ? -1 : 1;
            default -> 0;
        };
    }

    private String subscribe(LocalClient sns, Map<String, String> given) {
        SubscribeInput input =
                new SubscribeInput(scope.arnOf(DeclaredTopic.KEY, topic), protocol, endpoint, given, true);
        return requireNonNull(sns.call(SnsOperations.SUBSCRIBE, input).subscriptionArn());
    }

    private Optional<String> listed(LocalClient sns) {
        String token = null;
        do {
            ListSubscriptionsByTopicResponse page = sns.call(
                    SnsOperations.LIST_SUBSCRIPTIONS_BY_TOPIC,
                    new ListSubscriptionsByTopicInput(scope.arnOf(DeclaredTopic.KEY, topic), token));
            for (Subscription each : requireNonNull(page.subscriptions())) {
                if (protocol.equals(each.protocol())
                        && withoutPassword(endpoint).equals(withoutPassword(requireNonNull(each.endpoint())))) {
                    return Optional.of(requireNonNull(each.subscriptionArn()));
                }
            }
            token = page.nextToken();
        } while (token != null);
        return Optional.empty();
    }

    /** A listing hides it. */
    private static String withoutPassword(String endpoint) {
        return endpoint.replaceFirst("//[^/]*@", "//");
    }
}
