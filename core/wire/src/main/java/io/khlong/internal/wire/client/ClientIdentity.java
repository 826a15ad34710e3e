package io.khlong.internal.wire.client;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which program a request is from, as far as the server can tell.
 *
 * @param keyId null on a server without keys
 * @param userAgent the start of that header, which is the client's own text; empty if there is none
 */
public record ClientIdentity(@Nullable String keyId, String address, String userAgent) {
    private static final int MAX_AGENT_LENGTH = 400;

    public static ClientIdentity of(@Nullable String keyId, String address, String wholeAgent) {
        return new ClientIdentity(keyId, address, wholeAgent.substring(0, keptLengthOf(wholeAgent)));
    }

    /** Whether {@link #of} would make its equal for the same address. It allocates nothing. */
    public boolean matches(@Nullable String otherKeyId, String wholeAgent) {
        return Objects.equals(keyId, otherKeyId)
                && (userAgent.equals(wholeAgent)
                        || (userAgent.length() == MAX_AGENT_LENGTH && wholeAgent.startsWith(userAgent)));
    }

    private static int keptLengthOf(String agent) {
        return Math.min(agent.length(), MAX_AGENT_LENGTH);
    }

    public long heapBytes() {
        return 160L + address.length() + userAgent.length();
    }

    // Written by hand, because a record's generated methods are linked at first use, which would slow the first
    // receive.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ClientIdentity client
                && address.equals(client.address)
                && userAgent.equals(client.userAgent)
                && Objects.equals(keyId, client.keyId);
    }

    @Override
    public int hashCode() {
        return address.hashCode() * 31 + userAgent.hashCode();
    }
}
