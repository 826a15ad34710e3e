package io.khlong.internal.engine.runtime;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.store.Keyspace;
import io.khlong.internal.engine.store.Write;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The wall clock plus a stored offset. It never runs backwards, even across a restart. Any thread may read it. */
final class EngineClock {
    private static final int VERSION = 1;

    private final InstantSource wallClock;
    private final AtomicLong latest = new AtomicLong();
    private volatile long offsetMillis;

    EngineClock(InstantSource wallClock, byte @Nullable [] stored) {
        this.wallClock = wallClock;
        if (stored != null) {
            Decoder in = new Decoder(stored, VERSION);
            offsetMillis = in.number();
            latest.set(in.number());
        }
    }

    long now() {
        long now = wallClock.millis() + offsetMillis;
        return now == latest.get() ? now : latest.accumulateAndGet(now, Math::max);
    }

    /** The record of this clock as it will be after a jump, which may be zero. */
    Write recordAfter(long jumpMillis) {
        Encoder out = new Encoder(VERSION).number(offsetAfter(jumpMillis)).number(now() + jumpMillis);
        return new Write.Put(Keyspace.CLOCK, out.toBytes());
    }

    /** Only the committer calls this, once the jump is durable. */
    void jump(long jumpMillis) {
        offsetMillis = offsetAfter(jumpMillis);
    }

    // After the wall clock has been set back, this one stands still ahead of it; a jump counts from there.
    private long offsetAfter(long jumpMillis) {
        long offset = offsetMillis;
        return jumpMillis == 0 ? offset : Math.max(offset, latest.get() - wallClock.millis()) + jumpMillis;
    }
}
