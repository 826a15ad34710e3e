package io.khlong.internal.system.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.server.ServerOptions;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutingTest {
    private static final String FORM = "application/x-www-form-urlencoded";

    @RegisterExtension
    static final TestServer SERVER = new TestServer(options -> options.store(ServerOptions.StoreKind.MEMORY));

    private static HttpResponse<String> post(String service, String path, String type, String body, String target) {
        List<String> headers = new ArrayList<>(List.of(
                "Authorization",
                "AWS4-HMAC-SHA256 Credential=test/20300101/us-east-1/" + service + "/aws4_request, Signature=0",
                "Content-Type",
                type));
        if (target != null) {
            headers.addAll(List.of("X-Amz-Target", target));
        }
        return RawHttp.post(SERVER.endpoint() + path, body, headers.toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            states     | /                     | application/x-amz-json-1.0        | {}                                               | AWSStepFunctions.GetActivity | {"__type":"UnknownOperationException"
            scheduler  | /schedules/each-night | application/json                  | {"a":"100%"}                                     |                              | {"__type":"UnknownOperationException"
            s3express  | /bucket/key           | application/octet-stream          | %zz                                              |                              | <Error><Code>UnknownOperationException
            rds        | /                     | application/x-www-form-urlencoded | Action=ListTagsForResource&Version=2014-10-31    |                              | <ErrorResponse
            ec2        | /                     | application/x-www-form-urlencoded | Action=DescribeInstances&Version=2016-11-15      |                              | <Response><Errors><Error><Code>
            route53    | /2013-04-01/zones     | application/xml                   | <a/>                                             |                              | <ErrorResponse
            gamelift   | /service/x            | application/cbor                  | x                                                |                              | __type
            """)
    void aServiceThatIsNotServedIsNamedInItsOwnProtocol(
            String service, String path, String type, String body, String target, String form) {
        HttpResponse<String> reply = post(service, path, type, body, target);

        assertThat(reply.statusCode()).isEqualTo(400);
        assertThat(reply.body()).contains(form, "does not serve " + service);
    }

    @Test
    void aCallOfOursIsServedWhateverItIsSignedFor() {
        assertThat(post("localhost", "/", FORM, "Action=ListQueues", null).body())
                .contains("<ListQueuesResponse");
    }

    @Test
    void aFormWithATargetIsAQueryCallAndJsonThatIsCalledAFormIsNot() {
        assertThat(post("sqs", "/", FORM, "QueueName=q&Action=CreateQueue", "AmazonSQS.CreateQueue")
                        .body())
                .contains("<QueueUrl>");
        assertThat(post("sqs", "/", FORM, "{\"QueueNamePrefix\":\"&Action=\"}", "AmazonSQS.ListQueues")
                        .body())
                .isEqualTo("{}");
    }

    @Test
    void aLongPollThatItsClientAbandonsIsNoServerError() {
        RawAws impatient = new RawAws(SERVER.endpoint(), Duration.ofMillis(300));
        new RawAws(SERVER.endpoint()).sqs("CreateQueue", "{'QueueName': 'empty'}");

        assertThatThrownBy(() -> impatient.sqs("ReceiveMessage", "{'QueueUrl': 'empty', 'WaitTimeSeconds': 20}"))
                .hasMessageContaining("timed out");

        Await.eventually(() -> assertThat(
                        RawHttp.get(SERVER.endpoint() + "/_khlong/metrics").body())
                .containsPattern("operation=\"ReceiveMessage\".*status=\"499\"")
                .doesNotContain("status=\"5"));
    }
}
