package io.khlong.internal.kinesis.api;

import io.khlong.internal.wire.aws.ErrorCode;
import io.khlong.internal.wire.aws.Routes;
import java.util.List;

/** The parts of AWS's Kinesis API that Khlong does not have. Each says so, rather than seem a misspelling. */
final class UnsupportedOperations {
    private static final ErrorCode UNSUPPORTED = ErrorCode.of("UnsupportedOperationException", 400);

    private static final List<String> CHANNELS =
            List.of("CreateChannel", "DeleteChannel", "DescribeChannel", "ListChannels", "UpdateChannel");

    private UnsupportedOperations() {}

    static void register(Routes routes) {
        CHANNELS.forEach(
                name -> routes.addRefused(
                        name,
                        UNSUPPORTED.because(
                                name
                                        + " is not supported. Khlong has no Kinesis channels; a Firehose stream can deliver a stream to S3.")));
    }
}
