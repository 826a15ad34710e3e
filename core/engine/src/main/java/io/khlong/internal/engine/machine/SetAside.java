package io.khlong.internal.engine.machine;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.store.Keyspace;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stands in for a machine that keeps failing, cannot be read, or does not fit in memory. Its stored data is untouched. */
public final class SetAside implements Untimed {
    private final MachineKind kind;
    private final Address address;
    private final List<Long> dataIds;
    private final String owner;
    private final String reason;
    private boolean erased;

    /** The root record is null if it cannot be read. */
    public SetAside(MachineKind kind, Address address, byte @Nullable [] root, String reason) {
        this.kind = kind;
        this.address = address;
        // Nothing else says where its data is, so that stays on the disk if the root cannot be read.
        this.dataIds = read(root, kind::dataIds, List.of());
        this.owner = read(root, in -> kind.ownerOf(address, in), address.account());
        this.reason = reason;
    }

    public Address address() {
        return address;
    }

    public String owner() {
        return owner;
    }

    public String reason() {
        return reason;
    }

    public Rejection refusal() {
        return EngineRefusal.SET_ASIDE.because("The " + address.kind() + " " + address.name()
                + " has been set aside, because " + reason + ". Khlong keeps trying to load it. It can be deleted.");
    }

    /** Deletes the resource without loading it. */
    public Done erase(Writes writes) {
        kind.unlist(address, writes);
        dataIds.forEach(id -> writes.deletePrefix(Keyspace.resource(id)));
        writes.delete(address.rootKey());
        erased = true;
        return Done.DONE;
    }

    private static <T> T read(byte @Nullable [] root, Function<Decoder, T> reader, T otherwise) {
        try {
            return root == null ? otherwise : reader.apply(new Decoder(root, Integer.MAX_VALUE));
        } catch (RuntimeException unreadable) {
            return otherwise;
        }
    }

    @Override
    public boolean isVacant() {
        return erased;
    }
}
