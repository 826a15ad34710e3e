package io.khlong.internal.sns.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kit.LooseSearch;
import io.khlong.internal.sns.delivery.DeliverySuccess;
import io.khlong.internal.sns.message.Content;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A topic's recent publishes that mention a text, newest first, and how far each has got. */
public record RecentPublishes(String text) implements Command<TopicMachine, List<RecentPublishes.Summary>> {
    private static final int EXCERPT_BYTES = 300;
    private static final int MIN_ID_LENGTH = 8;

    /** The counts are of subscriptions. One that {@code failed} has had a failure, and no success since. A FIFO queue may drop it as a repeat. */
    public record Summary(
            UUID messageId,
            long at,
            @Nullable String subject,
            String excerpt,
            int matched,
            int delivered,
            int failed,
            int duplicates,
            int droppedByQueues) {}

    @Override
    public List<Summary> run(TopicMachine machine, Turn turn) {
        return machine.resource().fanoutQueue.history.trails().stream()
                .filter(this::mentionsText)
                .map(RecentPublishes::summaryOf)
                .toList();
    }

    private boolean mentionsText(PublishTrace trail) {
        Content content = trail.published.draft().content();
        LooseSearch search = new LooseSearch(text);
        // An id is random, so a short text would be found in those of unrelated messages.
        return text.isEmpty()
                || (text.length() >= MIN_ID_LENGTH
                        && search.isIn(trail.published.messageId().toString()))
                || search.isIn(content.subject())
                || search.isIn(content.groupId())
                || search.isIn(content.text())
                || content.attributes().stream().anyMatch(each -> search.isIn(each.name() + "=" + each.valueAsText()));
    }

    private static Summary summaryOf(PublishTrace trail) {
        History.Published published = trail.published;
        Content content = published.draft().content();
        Set<UUID> reached =
                trail.successes.stream().map(DeliverySuccess::subscriptionId).collect(Collectors.toSet());
        Set<UUID> took = trail.successes.stream()
                .filter(success -> !success.duplicate())
                .map(DeliverySuccess::subscriptionId)
                .collect(Collectors.toSet());
        int failed = (int) trail.setbacks().keySet().stream()
                .filter(id -> !reached.contains(id))
                .count();
        String excerpt = new String(content.body(), 0, Math.min(EXCERPT_BYTES, content.body().length), UTF_8);
        return new Summary(
                published.messageId(),
                published.at(),
                content.subject(),
                excerpt,
                published.matches(),
                took.size(),
                failed,
                trail.duplicates,
                reached.size() - took.size());
    }
}
