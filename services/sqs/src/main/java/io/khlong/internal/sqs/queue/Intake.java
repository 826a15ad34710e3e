package io.khlong.internal.sqs.queue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.backlog.Arrival;
import io.khlong.internal.engine.handoff.Refusal;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.kit.Deduplication;
import io.khlong.internal.sqs.message.EntryResult;
import io.khlong.internal.sqs.message.Handover;
import io.khlong.internal.sqs.message.MessageContent;
import io.khlong.internal.sqs.message.SqsError;
import io.khlong.internal.sqs.message.StoredMessage;
import io.khlong.internal.sqs.settings.QueueSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One turn's worth of messages entering a queue, from a client or through the hand-off. */
final class Intake {

    private static final String WRONG_TYPE = "The request include parameter that is not valid for this queue type.";

    private static final Refusal DUPLICATE = new Refusal(
            Refusal.Cause.DUPLICATE,
            "The queue dropped it, having had a message with the same deduplication id in the last five minutes.");

    private final Queue queue;
    private final QueueSettings settings;
    private final Turn turn;
    private @Nullable Deduplication deduplication;

    Intake(Queue queue, Turn turn) {
        this.queue = queue;
        this.settings = queue.settings();
        this.turn = turn;
    }

    /** Gives a message for a FIFO queue its deduplication id, or throws if it lacks what that takes. */
    MessageContent identify(MessageContent content) {
        if (!settings.fifo()) {
            return content;
        }
        if (content.groupId() == null) {
            throw SqsError.missingParameter("MessageGroupId");
        }
        if (content.deduplicationId() != null) {
            return content;
        }
        if (!settings.deduplicatesByContent()) {
            throw SqsError.INVALID_PARAMETER_VALUE.because("The queue should either have ContentBasedDeduplication "
                    + "enabled or MessageDeduplicationId provided explicitly");
        }
        return content.withDeduplicationId(Deduplication.idOf(content.body()));
    }

    /** The intake's only read. It comes before any {@link #add}, with every identified message that will follow. */
    void lookForDuplicates(List<MessageContent> contents) {
        if (settings.fifo()) {
            deduplication = new Deduplication(queue.deduplicationWindow, turn, deduplicationKeys(contents));
        }
    }

    /** What {@link #lookForDuplicates} would read. */
    List<Key> keysOfDuplicates(List<MessageContent> contents) {
        return queue.deduplicationWindow.keysFor(turn, deduplicationKeys(contents));
    }

    private List<String> deduplicationKeys(List<MessageContent> contents) {
        List<String> keys = new ArrayList<>(contents.size());
        contents.forEach(content -> keys.add(deduplicationKey(content)));
        return keys;
    }

    /** Adds a message unless it is a duplicate, in which case the answer is the original's. */
    Send.Accepted add(MessageContent content, @Nullable Integer ownDelaySeconds) {
        checkFits(content);
        if (!settings.fifo()) {
            if (content.deduplicationId() != null) {
                throw SqsError.invalidParameter("MessageDeduplicationId", content.deduplicationId(), WRONG_TYPE);
            }
            return appendNew(content, requireNonNullElse(ownDelaySeconds, settings.delaySeconds()));
        }
        if (ownDelaySeconds != null && ownDelaySeconds != 0) {
            throw SqsError.invalidParameter("DelaySeconds", ownDelaySeconds, WRONG_TYPE);
        }
        String key = deduplicationKey(content);
        Deduplication window = requireNonNull(deduplication);
        Deduplication.Original original = window.originalOf(key);
        if (original != null) {
            queue.traffic.deduplicated++;
            return new Send.Accepted(original.id(), original.sequenceNumber(), true);
        }
        Send.Accepted accepted = appendNew(content, settings.delaySeconds());
        window.remember(key, accepted.id(), accepted.sequence());
        return accepted;
    }

    /** Adds a message from a dump. Like a redriven one, it is never dropped as a duplicate of its former self. */
    void restore(MessageContent content, @Nullable String deadLetterSource) {
        // A dead letter is taken whatever its size, so it must be able to come back.
        if (deadLetterSource == null) {
            checkFits(content);
        }
        UUID id = turn.newUuid();
        String deduplicationId = settings.fifo() ? requireNonNullElse(content.deduplicationId(), id.toString()) : null;
        appendNew(
                new StoredMessage(id, content.withDeduplicationId(deduplicationId), deadLetterSource),
                settings.delaySeconds());
    }

    /** Takes entries from the hand-off, and returns the refusals by index. */
    Map<Integer, Refusal> takeOver(Address sender, List<byte[]> payloads) {
        Map<Integer, Refusal> refusals = new HashMap<>();
        Map<Integer, Handover> admitted = new LinkedHashMap<>();
        Map<@Nullable String, Refusal> refusedGroups = new HashMap<>();
        List<MessageContent> sent = new ArrayList<>();
        for (int i = 0; i < payloads.size(); i++) {
            Handover handover = Handover.decode(payloads.get(i));
            String group = handover.content().groupId();
            Refusal refusal = refusedGroups.containsKey(group) ? refusedGroups.get(group) : refusalOf(sender, handover);
            if (refusal != null) {
                refusals.put(i, refusal);
                // A refused move stays where it was, so the rest of its group must not overtake it.
                if (settings.fifo() && handover instanceof Handover.Redriven) {
                    refusedGroups.put(group, refusal);
                }
                continue;
            }
            if (handover instanceof Handover.Sent) {
                MessageContent content = handover.content();
                handover = new Handover.Sent(settings.fifo() ? identify(content) : content.withDeduplicationId(null));
                sent.add(handover.content());
            }
            admitted.put(i, handover);
        }
        lookForDuplicates(sent);
        admitted.forEach((index, handover) -> {
            if (!(handover instanceof Handover.Sent)) {
                append(sender, handover);
            } else if (add(handover.content(), null).duplicate()) {
                refusals.put(index, DUPLICATE);
            }
        });
        queue.wakePolls();
        return refusals;
    }

    private @Nullable Refusal refusalOf(Address sender, Handover handover) {
        if (handover instanceof Handover.DeadLettered) {
            return settings.takesDeadLettersFrom(Queues.arn(sender))
                    ? null
                    : new Refusal(Refusal.Cause.DENIED, "The queue's RedriveAllowPolicy does not allow this source.");
        }
        MessageContent content = handover.content();
        if (content.size() > settings.maximumMessageBytes()) {
            return new Refusal(Refusal.Cause.TOO_LARGE, tooLarge());
        }
        return EntryResult.of(() -> identify(content)) instanceof EntryResult.Failed<MessageContent> failed
                ? new Refusal(Refusal.Cause.INVALID, failed.message())
                : null;
    }

    private void append(Address sender, Handover handover) {
        if (handover instanceof Handover.DeadLettered dead) {
            // A FIFO dead letter starts its retention afresh, and is known by its message id from now on.
            MessageContent content = settings.fifo()
                    ? dead.content().withDeduplicationId(dead.id().toString())
                    : dead.content();
            Arrival arrival = new Arrival(
                    content.groupId(),
                    settings.fifo() ? turn.now() : dead.sentAt(),
                    visibleAt(settings.delaySeconds()),
                    dead.receiveCount(),
                    dead.firstReceivedAt());
            queue.backlog.append(new StoredMessage(dead.id(), content, sender.name()).encode(), arrival, turn.now());
            queue.traffic.deadLettersIn++;
        } else if (handover instanceof Handover.Redriven) {
            appendNew(handover.content(), settings.delaySeconds());
        } else {
            throw new IllegalStateException("No case for " + handover.getClass().getSimpleName());
        }
    }

    private Send.Accepted appendNew(MessageContent content, int delaySeconds) {
        return appendNew(new StoredMessage(turn.newUuid(), content, null), delaySeconds);
    }

    private Send.Accepted appendNew(StoredMessage message, int delaySeconds) {
        MessageContent content = message.content();
        Arrival arrival = new Arrival(content.groupId(), turn.now(), visibleAt(delaySeconds), 0, 0);
        long sequence = queue.backlog.append(message.encode(), arrival, turn.now());
        queue.traffic.sent++;
        queue.traffic.sentBytes += content.size();
        return new Send.Accepted(message.id(), sequence, false);
    }

    private long visibleAt(int delaySeconds) {
        return turn.now() + delaySeconds * 1000L;
    }

    private void checkFits(MessageContent content) {
        if (content.size() > settings.maximumMessageBytes()) {
            throw SqsError.INVALID_PARAMETER_VALUE.because(tooLarge());
        }
    }

    private String tooLarge() {
        return "One or more parameters are invalid. Reason: Message must be shorter than "
                + settings.maximumMessageBytes() + " bytes.";
    }

    private String deduplicationKey(MessageContent content) {
        return Deduplication.keyOf(settings.deduplicatesPerGroup(), content.groupId(), content.deduplicationId());
    }
}
