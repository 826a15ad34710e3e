package io.khlong.internal.engine.runtime;

import static io.khlong.internal.engine.Invariants.check;

import io.khlong.internal.engine.store.Outcome;
import io.khlong.internal.engine.store.Section;
import io.khlong.internal.engine.store.Store;
import io.khlong.internal.engine.store.StoreException;
import io.khlong.internal.engine.store.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The only caller of the store's writing methods. Whatever the loops have handed in shares one sync. */
final class Committer {
    private record Request(List<Section> sections, Consumer<List<Outcome>> onDone) {}

    private final Store store;
    private final Executor thread;
    private final EngineClock clock;
    private final ConcurrentLinkedQueue<Request> waiting = new ConcurrentLinkedQueue<>();
    private final long[] epochs = new long[Store.PARTITIONS];

    Committer(Store store, Executor thread, EngineClock clock) {
        this.store = store;
        this.thread = thread;
        this.clock = clock;
    }

    void commit(List<Section> sections, Consumer<List<Outcome>> onDone) {
        waiting.add(new Request(sections, onDone));
        thread.execute(this::commitWaiting);
    }

    /** Completes after every commit that was handed in before it, and fails while the store cannot be written. */
    CompletableFuture<Long> claim(int partition) {
        return CompletableFuture.supplyAsync(
                () -> {
                    long epoch = claimNow(partition);
                    writeNow(clock.recordAfter(0));
                    return epoch;
                },
                thread);
    }

    /** Only for the committer's thread, or before it has any work. */
    long claimNow(int partition) {
        epochs[partition] = store.claim(partition);
        return epochs[partition];
    }

    CompletableFuture<Void> jumpClock(long millis) {
        return CompletableFuture.runAsync(
                () -> {
                    writeNow(clock.recordAfter(millis));
                    clock.jump(millis);
                },
                thread);
    }

    /** Writes a key that belongs to the node, under the first partition's epoch. As {@link #claimNow} for threads. */
    void writeNow(Write write) {
        Outcome outcome =
                store.commit(List.of(new Section(0, epochs[0], List.of(write)))).get(0);
        if (outcome instanceof Outcome.Unknown unknown) {
            throw new StoreException(
                    "Cannot write to the store: " + unknown.cause().getMessage(), unknown.cause());
        }
        check(outcome instanceof Outcome.Durable, "the newest epoch is not fenced");
    }

    private void commitWaiting() {
        List<Request> requests = new ArrayList<>();
        List<Section> sections = new ArrayList<>();
        for (Request request = waiting.poll(); request != null; request = waiting.poll()) {
            requests.add(request);
            sections.addAll(request.sections());
        }
        if (requests.isEmpty()) {
            return;
        }
        // No stored time is then ahead of the stored clock.
        sections.add(new Section(0, epochs[0], List.of(clock.recordAfter(0))));
        List<Outcome> outcomes = outcomesOf(sections);
        int start = 0;
        for (Request request : requests) {
            int end = start + request.sections().size();
            request.onDone().accept(outcomes.subList(start, end));
            start = end;
        }
    }

    private List<Outcome> outcomesOf(List<Section> sections) {
        try {
            return store.commit(sections);
        } catch (RuntimeException | Error e) {
            return Collections.nCopies(sections.size(), new Outcome.Unknown(e));
        }
    }
}
