package io.khlong.internal.sqs.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.backlog.Slot;
import io.khlong.internal.kit.LooseSearch;
import io.khlong.internal.kit.MessageAttribute;
import io.khlong.internal.kit.TextSearch;
import io.khlong.internal.sqs.message.MessageContent;
import io.khlong.internal.sqs.message.StoredMessage;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which of a queue's messages an operator means: those that meet every condition.
 *
 * @param text which the group, body or an attribute must contain, or the id begin with; empty for any message
 * @param loose whether the text is found as {@link LooseSearch} does, and in attributes' names too
 * @param ids empty for any message
 * @param attributes the value that each must have, in base64 if it is binary; empty for any value
 * @param source the queue of which it is a dead letter
 */
public record MessageSelection(
        Set<Slot.State> states,
        String text,
        boolean loose,
        Set<String> ids,
        Map<String, String> attributes,
        @Nullable String groupId,
        @Nullable String source,
        long sentSince,
        long sentBefore) {
    private static final int ID_PREFIX_LENGTH = 8;

    public static MessageSelection of(Set<Slot.State> states, String text) {
        return new MessageSelection(states, text, false, Set.of(), Map.of(), null, null, 0, Long.MAX_VALUE);
    }

    public MessageSelection inAnyState() {
        return new MessageSelection(
                Set.of(Slot.State.values()), text, loose, ids, attributes, groupId, source, sentSince, sentBefore);
    }

    /** What can be told without reading the message. */
    boolean mayInclude(Slot slot) {
        return states.contains(slot.state()) && slot.sentAt() >= sentSince && slot.sentAt() < sentBefore;
    }

    boolean includes(StoredMessage message) {
        MessageContent content = message.content();
        return (ids.isEmpty() || ids.contains(message.id().toString()))
                && (groupId == null || groupId.equals(content.groupId()))
                && (source == null || source.equals(message.deadLetterSource()))
                && (attributes.isEmpty()
                        || content.attributes().stream().filter(this::asksFor).count() == attributes.size())
                && (text.isEmpty() || (loose ? mentionsLoosely(message) : mentionsText(message)));
    }

    private boolean asksFor(MessageAttribute attribute) {
        String wanted = attributes.get(attribute.name());
        return wanted != null && (wanted.isEmpty() || wanted.equals(attribute.valueAsText()));
    }

    private boolean mentionsLoosely(StoredMessage message) {
        MessageContent content = message.content();
        LooseSearch search = new LooseSearch(text);
        return (text.length() >= ID_PREFIX_LENGTH && search.isIn(message.id().toString()))
                || search.isIn(content.groupId())
                || (text.length() >= ID_PREFIX_LENGTH
                        ? search.isIn(content.deduplicationId())
                        : text.equalsIgnoreCase(content.deduplicationId()))
                || search.isIn(new String(content.body(), UTF_8))
                || content.attributes().stream().anyMatch(each -> search.isIn(each.name() + "=" + each.valueAsText()));
    }

    private boolean mentionsText(StoredMessage message) {
        MessageContent content = message.content();
        // An id is random, so a short text would be found in those of unrelated messages.
        return (text.length() >= ID_PREFIX_LENGTH && message.id().toString().startsWith(text))
                || requireNonNullElse(content.groupId(), "").contains(text)
                || TextSearch.contains(new String(content.body(), UTF_8), text)
                || content.attributes().stream()
                        .anyMatch(each -> TextSearch.contains(new String(each.value(), UTF_8), text));
    }
}
