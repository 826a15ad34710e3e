package io.khlong.internal.engine.handoff;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.engine.machine.Cache;
import io.khlong.internal.engine.state.Log;
import io.khlong.internal.engine.store.Key;
import java.util.List;

/** The entries that one sender still holds for one receiver. */
final class Link {
    private static final int VERSION = 1;
    private static final int LINK_VERSION = 2;

    record Parcel(byte[] note, byte[] payload) {
        byte[] encode() {
            return new Encoder(VERSION, 1 + Encoder.sizeOfBytes(note.length) + Encoder.sizeOfBytes(payload.length))
                    .bytes(note)
                    .bytes(payload)
                    .toBytes();
        }

        static Parcel decode(byte[] stored) {
            Decoder in = new Decoder(stored, VERSION);
            return new Parcel(in.bytes(), in.bytes());
        }
    }

    final Address receiver;
    final Log log;

    /** The number that the link began with, which no other link of this sender shares. */
    private final long origin;

    /** The log's bounds as of the last durable commit. Only entries within them are sent. */
    long durableStart;

    long durableEnd;

    /** The entries on their way, from the log's start. One delivery at a time keeps the order. */
    List<Parcel> travelling = List.of();

    /** What those take of the memory budget. */
    long reservedBytes;

    /** Of the payloads in the log. Those that the first version stored are not counted. */
    long storedBytes;

    /** The last delivery got no answer, and nothing more is sent until the receiver is heard from. */
    boolean unreachable;

    private Link(Address receiver, Key logs, Cache cache, long origin, long start, long end) {
        this.receiver = receiver;
        this.origin = origin;
        this.log = new Log(logs.number(origin), cache, start, end);
        this.durableStart = start;
        this.durableEnd = end;
    }

    static Link begin(Address receiver, Key logs, Cache cache, long firstNumber) {
        return new Link(receiver, logs, cache, firstNumber, firstNumber, firstNumber);
    }

    static Link decode(Address receiver, Key logs, Cache cache, byte[] stored) {
        Decoder in = new Decoder(stored, LINK_VERSION);
        Link link = new Link(receiver, logs, cache, in.number(), in.number(), in.number());
        link.storedBytes = in.version() < 2 ? 0 : in.number();
        return link;
    }

    byte[] encode() {
        return new Encoder(LINK_VERSION)
                .number(origin)
                .number(log.start())
                .number(log.end())
                .number(storedBytes)
                .toBytes();
    }

    boolean isEmpty() {
        return log.start() == log.end();
    }

    boolean canSend() {
        return travelling.isEmpty() && !unreachable && log.start() < durableEnd;
    }
}
