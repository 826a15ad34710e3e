package io.khlong.internal.triggers.trigger;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.machine.Rejection;
import io.khlong.internal.engine.machine.Writes;
import io.khlong.internal.kit.Arn;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.kit.Restorable;
import io.khlong.internal.triggers.settings.TriggerError;
import io.khlong.internal.triggers.settings.TriggerSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes trigger machines, and says where they and their listings are. A trigger's name is its UUID. */
public record Triggers(TriggerDriver driver) implements Restorable.Kind {
    public static final String ARN_PREFIX = "event-source-mapping:";
    public static final int UUID_LENGTH = 36;

    private static final String KIND = "trigger";
    private static final int LISTING_VERSION = 1;

    /** A row of {@link #all}. The function is empty for a URL. */
    public record Listing(String sourceArn, String functionArn) {
        public static Listing of(NameIndex.Item item) {
            Decoder in = new Decoder(item.value(), LISTING_VERSION);
            return new Listing(in.text(), in.text());
        }

        public boolean matches(@Nullable String source, @Nullable String function) {
            return (source == null || source.equals(sourceArn)) && (function == null || function.equals(functionArn));
        }
    }

    public static Address address(String account, String region, String uuid) {
        return new Address(KIND, account, region, uuid);
    }

    public static Arn arn(Address trigger) {
        return new Arn("lambda", trigger.region(), trigger.account(), ARN_PREFIX + trigger.name());
    }

    public static Rejection notFound() {
        return TriggerError.NOT_FOUND.because("The resource you requested does not exist.");
    }

    public static NameIndex all(String account, String region) {
        return NameIndex.of("triggers", account, region);
    }

    /** The triggers from one source to one function. It can name one that was deleted while it was set aside. */
    public static NameIndex between(Address trigger, TriggerSettings settings) {
        return NameIndex.of(
                "trigger-pairs", trigger.account(), trigger.region(), settings.sourceArn(), functionOf(settings));
    }

    static void list(Writes writes, Address trigger, TriggerSettings settings) {
        byte[] row = new Encoder(LISTING_VERSION)
                .text(settings.sourceArn())
                .text(functionOf(settings))
                .toBytes();
        all(trigger.account(), trigger.region()).put(writes, trigger.name(), row);
        between(trigger, settings).add(writes, trigger.name());
    }

    private static String functionOf(TriggerSettings settings) {
        return settings.callsFunction() ? settings.target() : "";
    }

    @Override
    public String name() {
        return KIND;
    }

    @Override
    public Restorable vacant(Address address, Cache cache) {
        return new TriggerMachine(address, cache, this);
    }

    @Override
    public void unlist(Address trigger, Writes writes) {
        all(trigger.account(), trigger.region()).remove(writes, trigger.name());
    }

    @Override
    public List<Long> dataIds(Decoder root) {
        return List.of(root.fixed());
    }
}
