package io.khlong.internal.kit;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.wire.client.ClientIdentity;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecentReadersTest {
    @Test
    void allResourcesShareOneBoundAtWhichTheQuietestReadersGo() {
        Cache cache = new Cache(4 << 20);
        ClientIdentity client = ClientIdentity.of(null, "127.0.0.1", "x".repeat(30_000));
        List<RecentReaders> queues =
                Stream.generate(() -> new RecentReaders(cache)).limit(10_000).toList();

        queues.forEach(queue -> queue.seen(client, 0));
        queues.get(0).seen(client, 1_000);
        cache.shrinkToCapacity();

        long kept = queues.stream().mapToLong(queue -> queue.all().size()).sum();
        assertThat(kept * client.heapBytes()).isBetween(512L << 10, 1L << 20);
        assertThat(queues.get(0).all()).hasSize(1);
        assertThat(queues.get(1).all()).isEmpty();
        assertThat(queues.get(1).seen(client, 2_000).firstSeenAt).isEqualTo(2_000);
    }
}
