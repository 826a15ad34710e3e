package io.khlong.internal.kinesis.config;

import io.khlong.internal.kinesis.model.DeleteResourcePolicyInput;
import io.khlong.internal.kinesis.model.KinesisErrors;
import io.khlong.internal.kinesis.model.KinesisOperations;
import io.khlong.internal.kinesis.model.PutResourcePolicyInput;
import io.khlong.internal.kinesis.model.TagResourceInput;
import io.khlong.internal.plugin.config.Applier;
import io.khlong.internal.plugin.config.AttributeKeys;
import io.khlong.internal.plugin.config.ConfigSection;
import io.khlong.internal.plugin.config.JsonForm;
import io.khlong.internal.wire.aws.LocalClient;
import java.util.Map;
import java.util.Optional;

/** The tags and the policy of a stream, a consumer or a queue in the config file. */
record DeclaredAttachments(ConfigSection section, Map<String, String> tags, Optional<String> policy) {
    DeclaredAttachments(ConfigSection section) {
        this(section, AttributeKeys.tagsIn(section), section.get("policy").map(JsonForm.TEXT::write));
    }

    void attachTo(LocalClient kinesis, String arn) {
        if (!tags.isEmpty()) {
            kinesis.call(KinesisOperations.TAG_RESOURCE, new TagResourceInput(tags, arn, null));
        }
        if (policy.filter(String::isEmpty).isPresent()) {
            var unused = Applier.find(
                    KinesisErrors.RESOURCE_NOT_FOUND,
                    () -> kinesis.call(
                            KinesisOperations.DELETE_RESOURCE_POLICY,
                            DeleteResourcePolicyInput.builder().resourceArn(arn).build()));
        } else {
            policy.ifPresent(json ->
                    kinesis.call(KinesisOperations.PUT_RESOURCE_POLICY, new PutResourcePolicyInput(arn, null, json)));
        }
    }
}
