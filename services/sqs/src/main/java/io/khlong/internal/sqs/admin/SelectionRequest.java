package io.khlong.internal.sqs.admin;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.backlog.Slot;
import io.khlong.internal.kit.admin.AdminReplies;
import io.khlong.internal.kit.admin.AdminRequest;
import io.khlong.internal.plugin.console.ViewRequest;
import io.khlong.internal.sqs.queue.MessageScan;
import io.khlong.internal.sqs.queue.MessageSelection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request about the selected messages of a queue. It goes on a step at a time, for about a second. */
final class SelectionRequest {
    private static final List<String> CONDITIONS =
            List.of("id", "search", "attribute", "group", "source", "sentSince", "sentBefore", "state");
    private static final Pattern POSITION = Pattern.compile("(\\d{1,18})-(\\d{1,18})");
    private static final int MAX_STEPS = 40;
    private static final long MAX_NANOS = 1_000_000_000;

    final ViewRequest view;
    private MessageSelection selection;
    private final long startedAt = System.nanoTime();
    private long from;
    private long end = Long.MAX_VALUE;
    private boolean ended;
    private int steps;

    long examined;
    long depth;

    /** {@code usualStates} apply if the request names none. A parameter that is not known is refused. */
    SelectionRequest(ViewRequest view, Set<Slot.State> usualStates, String... moreParameters) {
        this.view = view;
        AdminRequest request = view.request();
        request.refuseOtherParameters(Stream.of(
                        List.of("name", "account", "region", "from", "limit", "loose"),
                        CONDITIONS,
                        List.of(moreParameters))
                .flatMap(List::stream)
                .toArray(String[]::new));
        request.refuseIgnoredParameters("id", "attribute", "state");
        selection = new MessageSelection(
                statesIn(request, usualStates),
                view.search(),
                request.flag("loose"),
                idsIn(request),
                attributesIn(request),
                request.parameter("group"),
                request.parameter("source"),
                view.number("sentSince", 0),
                view.number("sentBefore", Long.MAX_VALUE));
        String position = request.parameter("from");
        if (position != null) {
            Matcher parts = POSITION.matcher(position);
            if (!parts.matches()) {
                throw AdminReplies.BAD_REQUEST.because("The parameter from must be the next of an earlier reply.");
            }
            from = Long.parseLong(parts.group(1));
            end = Long.parseLong(parts.group(2));
        }
    }

    private static Set<Slot.State> statesIn(AdminRequest request, Set<Slot.State> usual) {
        Set<Slot.State> states = new HashSet<>();
        for (String state : request.parameters("state")) {
            states.addAll(
                    switch (state) {
                        case "ready" -> Set.of(Slot.State.READY);
                        case "inFlight" -> Set.of(Slot.State.IN_FLIGHT, Slot.State.MOVING);
                        case "delayed" -> Set.of(Slot.State.DELAYED);
                        default ->
                            throw AdminReplies.BAD_REQUEST.because("The state must be ready, inFlight or delayed.");
                    });
        }
        return states.isEmpty() ? usual : states;
    }

    private static Set<String> idsIn(AdminRequest request) {
        return request.parameters("id").stream()
                .map(id -> id.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    private static Map<String, String> attributesIn(AdminRequest request) {
        Map<String, String> attributes = new HashMap<>();
        for (String condition : request.parameters("attribute")) {
            String[] parts = condition.split("=", 2);
            if (parts[0].isEmpty()
                    || (parts.length == 2 && parts[1].isEmpty())
                    || attributes.put(parts[0], parts.length == 2 ? parts[1] : "") != null) {
                throw AdminReplies.BAD_REQUEST.because("Give each attribute once, as NAME or NAME=VALUE.");
            }
        }
        return attributes;
    }

    Set<Slot.State> states() {
        return selection.states();
    }

    /** An empty value, as from a shell variable that was never set, must not select everything for a change. */
    void refuseEmptyConditions() {
        for (String name : CONDITIONS) {
            if ("".equals(view.request().parameter(name))) {
                throw AdminReplies.BAD_REQUEST.because("The parameter " + name + " is empty.");
            }
        }
    }

    /** A FIFO move must come upon the hidden messages that it would otherwise overtake, so that it stops at them. */
    void includeHiddenWithReady() {
        if (states().contains(Slot.State.READY)) {
            selection = selection.inAnyState();
        }
    }

    boolean hasCondition() {
        return CONDITIONS.stream().anyMatch(name -> view.request().parameter(name) != null);
    }

    MessageScan nextScan(long limit) {
        return new MessageScan(selection, from, end, limit);
    }

    /** Returns whether another step should follow in this request. */
    boolean advance(MessageScan.Reach reach) {
        Long next = reach.next();
        depth = steps++ == 0 ? reach.depth() : depth;
        examined += reach.examined();
        end = reach.end();
        from = requireNonNullElse(next, end);
        ended = next == null;
        return !ended && steps < MAX_STEPS && System.nanoTime() - startedAt < MAX_NANOS;
    }

    /** Where a pass over the same messages would begin, once a step has found where they end. */
    String start() {
        return "0-" + end;
    }

    /** It holds the end too, so that a message that comes back during a move is not moved again. */
    @Nullable
    String next() {
        return ended ? null : from + "-" + end;
    }
}
