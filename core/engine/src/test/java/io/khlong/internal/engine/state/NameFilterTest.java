package io.khlong.internal.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.engine.machine.Cache;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NameFilterTest {
    private static final int NAMES = 100_000;

    @Test
    void itKnowsEveryNameThatItWasGivenAndHardlyAnyOther() {
        NameFilter filter = new NameFilter(new Cache(1 << 20));
        IntStream.range(0, NAMES).forEach(n -> filter.add("order-" + n));

        assertThat(IntStream.range(0, NAMES)).allMatch(n -> filter.mayContain("order-" + n));
        assertThat(IntStream.range(NAMES, 2 * NAMES).filter(n -> filter.mayContain("order-" + n)))
                .hasSizeLessThan(NAMES / 1_000);
    }

    @Test
    void onceEvictedItRulesNothingOut() {
        Cache cache = new Cache(0);
        NameFilter filter = new NameFilter(cache);
        filter.add("before");
        cache.shrinkToCapacity();
        filter.add("after");

        assertThat(List.of("before", "after", "never")).allMatch(filter::mayContain);
    }
}
