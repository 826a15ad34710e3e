package io.khlong.internal.triggers.trigger;

import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.SetAside;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.kinesis.source.ShardSource;
import io.khlong.internal.kit.Tags;
import io.khlong.internal.triggers.event.BatchResult;
import io.khlong.internal.triggers.event.SkippedRange;
import io.khlong.internal.triggers.settings.TriggerError;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the API and the driver ask of a trigger. */
public final class TriggerCommands {
    private TriggerCommands() {}

    public record Description(TriggerDefinition definition, String lastResult) {
        static Description of(Trigger trigger) {
            return new Description(trigger.definition, trigger.activity.lastResult());
        }
    }

    /** For a stream, {@code latest} has all of its shards as they are now. */
    public record Create(String document, Map<String, String> tags, ShardSource.@Nullable Changes latest)
            implements Command<TriggerMachine, Description> {
        @Override
        public Description run(TriggerMachine machine, Turn turn) {
            machine.create(turn, document, with(Tags.NONE, tags), latest);
            return Description.of(machine.resource());
        }
    }

    public record Describe() implements Command<TriggerMachine, Optional<Description>> {
        @Override
        public Optional<Description> run(TriggerMachine machine, Turn turn) {
            return Optional.ofNullable(machine.resourceIfAny()).map(Description::of);
        }
    }

    /** Replaces the document, unless it is no longer the one that the change was made to. */
    public record Update(String before, String after) implements Command<TriggerMachine, Description> {
        @Override
        public Description run(TriggerMachine machine, Turn turn) {
            TriggerDefinition current = machine.resource().definition;
            if (!current.document().equals(before)) {
                throw TriggerError.IN_USE.because("Cannot update the event source mapping because it is in use.");
            }
            machine.redefine(turn, new TriggerDefinition(current.id(), after, turn.now(), current.tags()));
            return Description.of(machine.resource());
        }
    }

    public record Retag(Map<String, String> added, List<String> removed) implements Command<TriggerMachine, Done> {
        @Override
        public Done run(TriggerMachine machine, Turn turn) {
            TriggerDefinition current = machine.resource().definition;
            Tags tags = with(current.tags().without(removed), added);
            machine.redefine(turn, new TriggerDefinition(current.id(), current.document(), current.modifiedAt(), tags));
            return Done.DONE;
        }
    }

    /** Replies with what it was, or with nothing if it was set aside. */
    public record Delete() implements Command<TriggerMachine, Optional<Description>> {
        @Override
        public Optional<Description> run(TriggerMachine machine, Turn turn) {
            Description last = Description.of(machine.resource());
            machine.delete(turn);
            return Optional.of(last);
        }

        @Override
        public Optional<Description> runSetAside(SetAside resource, Turn turn) {
            resource.erase(turn);
            return Optional.empty();
        }
    }

    /** A driver's report. One that is repeated, or is from before the trigger was loaded, does nothing. */
    public record Finish(long batchId, BatchResult result) implements Command<TriggerMachine, Done> {
        @Override
        public Done run(TriggerMachine machine, Turn turn) {
            machine.answer(turn, batchId, this);
            return Done.DONE;
        }
    }

    /** The ranges are newest first. {@code next} goes on to older ones, and is null if there are none. */
    public record SkippedPage(
            List<SkippedRange> ranges, @Nullable Long next) {}

    /** Lists the skipped ranges that are older than a page's {@code next}. */
    public record ListSkipped(long before) implements Command<TriggerMachine, Optional<SkippedPage>> {
        @Override
        public Optional<SkippedPage> run(TriggerMachine machine, Turn turn) {
            return Optional.ofNullable(machine.resourceIfAny()).map(trigger -> trigger.skipped.page(turn, before));
        }
    }

    private static Tags with(Tags tags, Map<String, String> added) {
        return tags.with(added, (fault, sentence) -> TriggerError.INVALID_PARAMETER.because(sentence));
    }
}
