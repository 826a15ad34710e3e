package io.khlong.internal.kit;

import io.khlong.internal.engine.codec.Decoder;
import io.khlong.internal.engine.codec.Encoder;
import io.khlong.internal.engine.machine.Address;
import org.jspecify.annotations.Nullable;

/**
 * A message that a standard topic takes through the hand-off. It is here and not in SNS, which depends on the services
 * that send it.
 *
 * @param subject empty if it has none
 * @param body UTF-8
 * @param baseUrl the start of the links in the notification
 */
public record TopicHandover(
        String subject, byte[] body, @Nullable String traceHeader, String baseUrl) {
    public static final String MACHINE_KIND = "topic";

    /** A topic copies each to all of its subscribers in the turn that takes it. */
    public static final int MAX_PER_DELIVERY = 20;

    private static final int VERSION = 1;

    public static Address address(Arn topic) {
        return new Address(MACHINE_KIND, topic.account(), topic.region(), topic.resource());
    }

    public byte[] encode() {
        return new Encoder(VERSION, body.length + 128)
                .text(subject)
                .bytes(body)
                .optionalText(traceHeader)
                .text(baseUrl)
                .toBytes();
    }

    public static TopicHandover decode(byte[] payload) {
        Decoder in = new Decoder(payload, VERSION);
        return new TopicHandover(in.text(), in.bytes(), in.optionalText(), in.text());
    }
}
