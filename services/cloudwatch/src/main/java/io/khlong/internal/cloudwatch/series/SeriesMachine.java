package io.khlong.internal.cloudwatch.series;

import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.machine.Resettable;
import io.khlong.internal.engine.machine.Storing;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Restorable;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** The series of every account. They are one machine so that one bound holds for the whole server, or cluster. */
public final class SeriesMachine implements Restorable, Resettable, Storing {
    private static final int VERSION = 1;

    public static final Address ADDRESS = new Address("cloudwatch-series", "", "", "");
    public static final MachineKind MACHINES = new Restorable.Kind() {
        @Override
        public String name() {
            return ADDRESS.kind();
        }

        @Override
        public Restorable vacant(Address address, Cache cache) {
            return new SeriesMachine();
        }

        @Override
        public List<Long> dataIds(Decoder root) {
            return List.of(root.fixed());
        }
    };

    private @Nullable LatestPoints points;

    private SeriesMachine() {}

    /** A point for which there is no room is counted, and does not fail the call: its sender could do nothing about it. */
    public record PutPoints(List<DataPoint> points) implements Command<SeriesMachine, Done> {
        @Override
        public Done run(SeriesMachine machine, Turn turn) {
            turn.requireSpace();
            LatestPoints latest = machine.points;
            if (latest == null) {
                latest = new LatestPoints(turn.newId());
                machine.points = latest;
                turn.put(
                        ADDRESS.rootKey(), new Encoder(VERSION).fixed(latest.id).toBytes());
            }
            for (DataPoint point : points) {
                latest.put(turn, point);
            }
            return Done.DONE;
        }
    }

    public record GetPoints() implements Command<SeriesMachine, Optional<List<DataPoint>>> {
        @Override
        public Optional<List<DataPoint>> run(SeriesMachine machine, Turn turn) {
            return Optional.ofNullable(machine.points).map(LatestPoints::points);
        }
    }

    /** All but the number of series count from when the machine was loaded. */
    public record Totals(long series, long droppedPoints, long displacedSeries, long expiredSeries) {}

    public record GetTotals() implements Command<SeriesMachine, Optional<List<Totals>>> {
        @Override
        public Optional<List<Totals>> run(SeriesMachine machine, Turn turn) {
            return Optional.ofNullable(machine.points).map(latest -> List.of(latest.totals()));
        }
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        points = new LatestPoints(new Decoder(root, VERSION).fixed());
        points.restore(store);
    }

    @Override
    public void save(Writes writes) {
        if (points != null) {
            points.save(writes);
        }
    }

    @Override
    public long nextTimerAt() {
        return points == null ? NEVER : points.nextTimerAt();
    }

    @Override
    public void onTimer(Turn turn) {
        requireNonNull(points).onTimer(turn);
    }

    @Override
    public void reset(Turn turn) {
        turn.deletePrefix(Keyspace.resource(requireNonNull(points).id));
        turn.delete(ADDRESS.rootKey());
        points = null;
    }

    @Override
    public boolean isVacant() {
        return points == null;
    }

    @Override
    public long residentBytes() {
        return BASE_BYTES + (points == null ? 0 : points.bytes());
    }

    @Override
    public long storedBytes() {
        return points == null ? 0 : points.bytes();
    }

    @Override
    public void reportTo(ObjLongConsumer<String> bytesByAccount, Address address) {
        if (points != null) {
            points.reportTo(bytesByAccount);
        }
    }
}
