package io.khlong.internal.server.cli;

import static java.util.Objects.requireNonNullElse;

import io.khlong.internal.plugin.config.StartException;
import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.server.limits.AccountLimit;
import io.khlong.internal.wire.aws.Caller;
import io.khlong.internal.wire.text.Alphabet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags that keep one account from using up a shared server. */
final class LimitFlags {
    private static final String STORAGE = "--account-storage-limit";
    private static final String REQUESTS = "--account-request-limit";

    @Option(
            names = STORAGE,
            paramLabel = "[ACCOUNT=]SIZE",
            split = ",",
            converter = Size.class,
            description =
                    "Throttle new data once an account stores this much, as in 10GB or none. Without ACCOUNT, for all others.")
    private List<Setting> storage = new ArrayList<>();

    @Option(
            names = REQUESTS,
            paramLabel = "[ACCOUNT=]RATE",
            split = ",",
            converter = Rate.class,
            description =
                    "Throttle an account beyond this many requests a second to each node. Without ACCOUNT, for all others.")
    private List<Setting> requests = new ArrayList<>();

    /** The account is empty for all that have no setting of their own. */
    record Setting(String account, long value) {
        static Setting read(String text, ToLongFunction<String> amount) {
            int separator = text.indexOf('=');
            String account = text.substring(0, Math.max(0, separator)).strip();
            if (separator >= 0 && !Caller.isAccountId(account)) {
                throw new TypeConversionException("'" + account + "' is not an account of 12 digits");
            }
            String given = text.substring(separator + 1).strip();
            long value = given.equals("none") ? AccountLimit.UNLIMITED : amount.applyAsLong(given);
            if (value == 0) {
                throw new TypeConversionException("a limit must be above zero, or none");
            }
            return new Setting(account, value);
        }
    }

    static final class Size implements ITypeConverter<Setting> {
        @Override
        public Setting convert(String text) {
            return Setting.read(text, new SizeConverter()::convert);
        }
    }

    static final class Rate implements ITypeConverter<Setting> {
        @Override
        public Setting convert(String text) {
            return Setting.read(text, rate -> {
                if (!Alphabet.DIGITS.spells(rate, 9)) {
                    throw new TypeConversionException(
                            "'" + rate + "' is not a number of requests a second, such as 500");
                }
                return Long.parseLong(rate);
            });
        }
    }

    void applyTo(ServerOptions.Builder options) {
        options.accountLimits(limitOf(STORAGE, storage), limitOf(REQUESTS, requests));
    }

    private static AccountLimit limitOf(String flag, List<Setting> settings) {
        Map<String, Long> byAccount = new HashMap<>();
        for (Setting setting : settings) {
            if (byAccount.put(setting.account, setting.value) != null) {
                throw new StartException(
                        flag + " is given twice for " + (setting.account.isEmpty() ? "all accounts" : setting.account));
            }
        }
        long usual = requireNonNullElse(byAccount.remove(""), AccountLimit.UNLIMITED);
        return new AccountLimit(usual, Map.copyOf(byAccount));
    }
}
