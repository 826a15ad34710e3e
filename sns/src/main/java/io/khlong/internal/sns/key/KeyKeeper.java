package io.khlong.internal.sns.key;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Command;
import io.khlong.internal.engine.machine.Machine;
import io.khlong.internal.engine.machine.MachineKind;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Untimed;
import io.khlong.internal.engine.store.StoreReader;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds the server's signing key in the store, so that it outlives restarts and every node has the same one. */
public final class KeyKeeper implements Untimed {
    private static final String KIND = "sns-signing-key";
    private static final int VERSION = 1;

    public static final Address ADDRESS = new Address(KIND, "", "", "");

    /** A private key in PKCS #8 form, and its X.509 certificate. */
    public record Material(byte[] privateKey, byte[] certificate) {}

    /** Makes this machine. */
    public record Kind() implements MachineKind {
        @Override
        public String name() {
            return KIND;
        }

        @Override
        public Machine vacant(Address address, Cache cache) {
            return new KeyKeeper();
        }

        @Override
        public Machine restore(Address address, byte[] root, StoreReader store, Cache cache) {
            KeyKeeper keeper = new KeyKeeper();
            Decoder in = new Decoder(root, VERSION);
            keeper.material = new Material(in.bytes(), in.bytes());
            return keeper;
        }
    }

    /** Replies with the key that is kept. If there is none, the offer, if any, becomes it. */
    public record Fetch(@Nullable Material offer) implements Command<KeyKeeper, Optional<Material>> {
        @Override
        public Optional<Material> run(KeyKeeper keeper, Turn turn) {
            if (keeper.material == null && offer != null) {
                keeper.material = offer;
                turn.put(
                        ADDRESS.rootKey(),
                        new Encoder(VERSION)
                                .bytes(offer.privateKey())
                                .bytes(offer.certificate())
                                .toBytes());
            }
            return Optional.ofNullable(keeper.material);
        }
    }

    private @Nullable Material material;

    private KeyKeeper() {}

    @Override
    public boolean isVacant() {
        return material == null;
    }
}
