package io.khlong.internal.plugin;

import io.khlong.internal.engine.runtime.AccountUsage;
import io.khlong.internal.plugin.cli.Amounts;

/** What an account is told when its storage limit refuses a call. */
public final class StorageRefusals {
    private StorageRefusals() {}

    /** Counts the refusal, and returns its message. */
    public static String record(AccountUsage usage, String account) {
        usage.countRefusal(account, "storage");
        return describe(usage, account);
    }

    public static String describe(AccountUsage usage, String account) {
        AccountUsage.Storage storage = usage.storageOf(account);
        return "Account " + account + " stores " + Amounts.bytes(storage.usedBytes()) + " of "
                + Amounts.bytes(storage.limitBytes())
                + " (--account-storage-limit). Data that does not fit is refused until some is deleted or expires.";
    }
}
