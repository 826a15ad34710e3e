package io.khlong.internal.server.limits;

import io.khlong.internal.engine.runtime.AccountUsage;
import java.util.Map;

/**
 * A number that each account is held to.
 *
 * @param usual for every account that has none of its own
 */
public record AccountLimit(long usual, Map<String, Long> byAccount) {
    public static final long UNLIMITED = AccountUsage.UNLIMITED;
    public static final AccountLimit NONE = new AccountLimit(UNLIMITED, Map.of());

    long of(String account) {
        return byAccount.getOrDefault(account, usual);
    }

    public boolean isSet() {
        return usual != UNLIMITED || !byAccount.isEmpty();
    }
}
