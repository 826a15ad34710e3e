package io.khlong.internal.server;

import io.khlong.internal.plugin.config.Applier;
import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.server.config.Declaration;
import io.khlong.internal.server.config.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Brings the server's resources into line with the config file, and remembers what it has applied. It deletes nothing. */
final class DeclaredResources {
    private static final int MAX_NAMED = 50;

    private final Supplier<Applier> appliers;
    private final Map<String, Declaration> applied = new LinkedHashMap<>();
    private List<Declaration> lastWhole;

    DeclaredResources(Resources atStart, Supplier<Applier> appliers) {
        this.lastWhole = atStart.declarations();
        this.appliers = appliers;
    }

    /** For a start or a reset. It returns when all can be used. Any number of nodes may do it at once. */
    synchronized void applyAll() {
        applied.clear();
        if (!lastWhole.isEmpty()) {
            Applier applier = appliers.get();
            Declaration.stepsOf(lastWhole).forEach(step -> step.action().accept(applier));
            lastWhole.forEach(each -> applied.put(each.arn(), each));
        }
    }

    private List<Declaration> changedIn(Resources file) {
        return file.declarations().stream()
                .filter(each -> {
                    Declaration before = applied.get(each.arn());
                    return before == null || !before.node().saysTheSameAs(each.node());
                })
                .toList();
    }

    /**
     * Tries the declarations that have changed, and changes nothing.
     *
     * @return why they cannot be applied just now, although the file is sound
     * @throws StartException if the mistake is the file's
     */
    synchronized Optional<String> judge(Resources file, TrialRun trial) {
        List<Declaration> changed = changedIn(file);
        Optional<TrialRun.Refusal> refusal = trial.onLiveResources(changed);
        if (refusal.filter(TrialRun.Refusal::isFinal).isPresent()) {
            // If it would be refused even had no client touched these resources, then no client is to blame.
            List<Declaration> before = changed.stream()
                    .flatMap(each -> Stream.ofNullable(applied.get(each.arn())))
                    .toList();
            Optional<TrialRun.Refusal> own = trial.onUntouchedResources(before, changed);
            if (own.isPresent() && own.get().isFinal()) {
                throw new StartException(own.get().reason());
            }
        }
        return refusal.map(found -> "no declared resource was changed: " + found.reason());
    }

    /** Returns what went wrong, and how far it got. It undoes nothing, since that could destroy data. */
    synchronized Optional<String> applyChanges(Resources file) {
        List<Declaration> changed = changedIn(file);
        Map<String, String> begun = new LinkedHashMap<>();
        List<String> finished = new ArrayList<>();
        Applier applier = appliers.get();
        for (Declaration.Step step : Declaration.stepsOf(changed)) {
            Declaration each = step.of();
            // Until it is finished it matches no file, so the next reload applies it whatever that says.
            applied.remove(each.arn());
            begun.put(each.arn(), each.label());
            try {
                step.action().accept(applier);
            } catch (StartException e) {
                return Optional.of(e.getMessage() + " Applied in full: " + named(finished)
                        + ". Applied in part or not at all, and without any new expiry setting: "
                        + named(begun.values()) + ". No other resource was changed.");
            }
            if (step.last()) {
                applied.put(each.arn(), each);
                begun.remove(each.arn());
                finished.add(each.label());
            }
        }
        lastWhole = file.declarations();
        applied.keySet().retainAll(lastWhole.stream().map(Declaration::arn).collect(Collectors.toSet()));
        return Optional.empty();
    }

    private static String named(Collection<String> labels) {
        return labels.isEmpty()
                ? "none"
                : labels.stream().limit(MAX_NAMED).collect(Collectors.joining(", "))
                        + (labels.size() > MAX_NAMED ? " and the next " + (labels.size() - MAX_NAMED) : "");
    }
}
