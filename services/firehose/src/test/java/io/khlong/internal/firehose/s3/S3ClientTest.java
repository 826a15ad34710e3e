package io.khlong.internal.firehose.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.engine.machine.Address;
import io.khlong.internal.outbound.HttpReply;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class S3ClientTest {
    @ParameterizedTest
    @CsvSource({
        "'  <?xml version=\"1.0\"?> <Error><Code>SlowDown</Code></Error>', answered SlowDown",
        "'\uFEFF<Error><Code>SlowDown</Code></Error>', answered SlowDown",
        "<Error><Message>a & b</Message><Code>SlowDown</Code></Error>, answered 200",
        "<Error><Code/></Error>, answered 200"
    })
    void anErrorInAReplyWithStatus200IsAFailureHoweverItIsWritten(String body, String reason) {
        HttpReply reply = new HttpReply(200, Map.of(), body.getBytes(UTF_8), false);

        assertThatThrownBy(() -> S3Client.requireSuccess(
                        new ObjectStore.Name(new Address("", "", "us-east-1", ""), "bucket", "key", ""), reply))
                .hasMessageContaining(reason);
    }
}
