package io.khlong.internal.sns.message;

import io.khlong.internal.kit.TopicHandover;
import java.util.List;
import java.util.Map;

/**
 * A checked message that has not been accepted yet.
 *
 * @param variants with {@code MessageStructure=json}, the texts by protocol or platform; otherwise empty
 */
public record Draft(Content content, Map<String, String> variants) {
    public static final String DEFAULT = "default";

    public static Draft of(TopicHandover message, String senderId) {
        return new Draft(
                new Content(
                        message.body(),
                        message.subject().isEmpty() ? null : message.subject(),
                        List.of(),
                        null,
                        null,
                        message.traceHeader(),
                        senderId,
                        message.baseUrl()),
                Map.of());
    }

    /** The key of the text that a protocol or platform gets. */
    public String variantFor(String key) {
        return variants.containsKey(key) ? key : DEFAULT;
    }

    public Content contentOf(String variant) {
        String text = variants.get(variant);
        return text == null ? content : content.withText(text);
    }
}
