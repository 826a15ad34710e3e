package io.khlong.internal.sns.mobile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Resettable;
import io.khlong.internal.engine.machine.Storing;
import io.khlong.internal.engine.machine.Turn;
import io.khlong.internal.engine.machine.Untimed;
import io.khlong.internal.engine.memory.Footprint;
import io.khlong.internal.engine.store.Key;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.Digests;
import io.khlong.internal.kit.Restorable;
import io.khlong.internal.sns.message.SnsError;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One platform application. Its endpoints, of which there can be millions, stay in the store. */
public final class Application implements Restorable, Untimed, Resettable, Storing {
    static final String ENABLED = "Enabled";
    static final String TOKEN = "Token";
    private static final int VERSION = 1;
    private static final int ROOT_VERSION = 2;

    final Address address;

    /** Zero while the application does not exist. */
    private long id;

    private Map<String, String> attributes = Map.of();

    /** Of its endpoints. Those that the first version stored are not counted. */
    private long deviceBytes;

    Application(Address address) {
        this.address = address;
    }

    @Override
    public void restore(byte[] root, StoreReader store) {
        Decoder in = new Decoder(root, ROOT_VERSION);
        id = in.fixed();
        attributes = in.textMap();
        deviceBytes = in.version() < 2 ? 0 : in.number();
    }

    long id() {
        if (isVacant()) {
            throw SnsError.notFound("PlatformApplication");
        }
        return id;
    }

    Map<String, String> attributes() {
        return attributes;
    }

    /** Creates the application if need be. */
    void set(Turn turn, Map<String, String> changes) {
        Map<String, String> merged =
                AttributeRecords.merged(isVacant() ? Map.of(ENABLED, "true") : attributes, changes);
        turn.reserveResident(BASE_BYTES + Footprint.of(merged) - (isVacant() ? 0 : residentBytes()));
        id = isVacant() ? turn.newId() : id;
        attributes = Collections.unmodifiableMap(merged);
        saveRoot(turn);
        Applications.all(address.account(), address.region())
                .put(turn, address.name(), AttributeRecords.encode(attributes));
    }

    private void saveRoot(Turn turn) {
        turn.put(
                address.rootKey(),
                new Encoder(ROOT_VERSION)
                        .fixed(id)
                        .textMap(attributes)
                        .number(deviceBytes)
                        .toBytes());
    }

    void delete(Turn turn) {
        turn.deletePrefix(Keyspace.resource(id()));
        turn.delete(address.rootKey());
        Applications.all(address.account(), address.region()).remove(turn, address.name());
        id = 0;
        deviceBytes = 0;
        attributes = Map.of();
    }

    @Nullable
    Map<String, String> device(Turn turn, String deviceId) {
        byte[] stored =
                isVacant() ? null : turn.get(Applications.devices(id).space().text(deviceId));
        return stored == null ? null : AttributeRecords.decode(stored);
    }

    @Nullable
    String deviceWithToken(Turn turn, String token) {
        byte[] stored = turn.get(tokenKey(token));
        return stored == null ? null : new Decoder(stored, VERSION).text();
    }

    /** Null stands for a device that does not exist. */
    void replaceDevice(
            Turn turn, String deviceId, @Nullable Map<String, String> before, @Nullable Map<String, String> after) {
        deviceBytes = Math.max(0, deviceBytes - sizeOf(before)) + sizeOf(after);
        saveRoot(turn);
        if (before != null) {
            turn.delete(tokenKey(requireNonNull(before.get(TOKEN))));
        }
        if (after == null) {
            Applications.devices(id).remove(turn, deviceId);
        } else {
            Applications.devices(id).put(turn, deviceId, AttributeRecords.encode(after));
            turn.put(
                    tokenKey(requireNonNull(after.get(TOKEN))),
                    new Encoder(VERSION).text(deviceId).toBytes());
        }
    }

    private Key tokenKey(String token) {
        return Keyspace.resource(id()).tag('t').text(Digests.hex(Digests.sha256(token.getBytes(UTF_8))));
    }

    @Override
    public void reset(Turn turn) {
        delete(turn);
    }

    @Override
    public boolean isVacant() {
        return id == 0;
    }

    @Override
    public long residentBytes() {
        return BASE_BYTES + Footprint.of(attributes);
    }

    private static long sizeOf(@Nullable Map<String, String> device) {
        return device == null ? 0 : AttributeRecords.encode(device).length;
    }

    @Override
    public long storedBytes() {
        return deviceBytes;
    }
}
