package io.khlong.internal.kit;

import io.khlong.internal.engine.machine.Address;
import org.jspecify.annotations.Nullable;

/** An Amazon Resource Name. The resource is everything after the account, and may hold colons. */
public record Arn(String service, String region, String account, String resource) {
    public static Arn of(String service, Address address) {
        return new Arn(service, address.region(), address.account(), address.name());
    }

    /** Null if the text is not an ARN. */
    public static @Nullable Arn parse(String text) {
        String[] parts = text.split(":", 6);
        if (parts.length < 6 || !parts[0].equals("arn") || parts[1].isEmpty() || parts[5].isEmpty()) {
            return null;
        }
        return new Arn(parts[2], parts[3], parts[4], parts[5]);
    }

    public static String partitionOf(String region) {
        if (region.startsWith("cn-")) {
            return "aws-cn";
        }
        return region.startsWith("us-gov-") ? "aws-us-gov" : "aws";
    }

    /** The ARN that stands for a whole account, as seen from a region. */
    public static String ofAccountRoot(String account, String region) {
        return "arn:" + partitionOf(region) + ":iam::" + account + ":root";
    }

    public static String ofUser(String account, String region, String name) {
        return "arn:" + partitionOf(region) + ":iam::" + account + ":user/" + name;
    }

    @Override
    public String toString() {
        // A bucket's name is unique across regions and accounts, so its ARN leaves both out.
        String place = service.equals("s3") ? ":" : region + ":" + account;
        return "arn:" + partitionOf(region) + ":" + service + ":" + place + ":" + resource;
    }
}
