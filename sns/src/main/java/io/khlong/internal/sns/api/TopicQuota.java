package io.khlong.internal.sns.api;

import io.khlong.internal.engine.machine.Done;
import io.khlong.internal.engine.store.StoreReader;
import io.khlong.internal.kit.NameIndex;
import io.khlong.internal.sns.message.SnsError;

/** AWS's limits on an account's topics in a region. Topics that are created at the same moment can overshoot them. */
final class TopicQuota {
    private static final int MAX_STANDARD = 100_000;
    private static final int MAX_FIFO = 1_000;
    private static final int NAMES_PER_READ = 10_000;

    private TopicQuota() {}

    /** Refuses a new name if its kind of topic is at the limit. */
    static Done check(StoreReader store, NameIndex topics, String name) {
        boolean fifo = name.endsWith(".fifo");
        int count = 0;
        String after = null;
        NameIndex.Page page;
        do {
            page = topics.page(store, "", after, NAMES_PER_READ);
            for (NameIndex.Item topic : page.items()) {
                after = topic.name();
                if (after.equals(name)) {
                    return Done.DONE;
                }
                count += after.endsWith(".fifo") == fifo ? 1 : 0;
            }
        } while (page.hasMore());
        int limit = fifo ? MAX_FIFO : MAX_STANDARD;
        if (count >= limit) {
            throw SnsError.TOPIC_LIMIT_EXCEEDED.because(
                    "An account can have at most " + limit + (fifo ? " FIFO" : " standard") + " topics");
        }
        return Done.DONE;
    }
}
