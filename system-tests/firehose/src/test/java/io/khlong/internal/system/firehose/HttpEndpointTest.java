package io.khlong.internal.system.firehose;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.StandIn;
import io.khlong.internal.system.support.TestServer;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class HttpEndpointTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    private final Hose hose = Hose.on(SERVER);
    private final StandIn endpoint = new StandIn(request -> Replies.ofEndpoint(request, 200));

    @AfterEach
    void stopEndpoint() {
        endpoint.close();
    }

    private Hose create(String more) {
        return hose.create(hose.destination(
                "HttpEndpoint",
                "'EndpointConfiguration': {'Url': '" + endpoint.url() + "/in?a=b%20c', 'AccessKey': 'open sesame'}, "
                        + "'BufferingHints': {'SizeInMBs': 1, 'IntervalInSeconds': 0}, " + more));
    }

    @Test
    void requestFollowsTheProtocolAndEverythingIsBackedUp() throws Exception {
        create(
                        "'S3BackupMode': 'AllData', 'RequestConfiguration': {'ContentEncoding': 'GZIP', 'CommonAttributes': [{'AttributeName': 'city', 'AttributeValue': 'กทม'}]}")
                .put("a", "b");
        Await.until("the destination is called", () -> !endpoint.requests.isEmpty());

        StandIn.Request request = endpoint.requests.get(0);
        assertThat(request.target()).isEqualTo("/in?a=b%20c");
        assertThat(request.header("Content-Encoding")).isEqualTo("gzip");
        assertThat(request.header("X-Amz-Firehose-Protocol-Version")).isEqualTo("1.0");
        assertThat(request.header("X-Amz-Firehose-Access-Key")).isEqualTo("open sesame");
        assertThat(request.header("X-Amz-Firehose-Source-Arn")).endsWith(":deliverystream/" + hose.name());
        assertThat(request.header("X-Amz-Firehose-Request-Id"))
                .isEqualTo(request.json().path("requestId").asString());
        assertThat(Hose.JSON
                        .readTree(request.header("X-Amz-Firehose-Common-Attributes"))
                        .at("/commonAttributes/city")
                        .asString())
                .isEqualTo("กทม");
        assertThat(request.json().path("records").findValues("data"))
                .map(RawAws::text)
                .containsExactly("a", "b");
        hose.advance(Duration.ofMinutes(5));
        assertThat(hose.awaitText("")).isEqualTo("ab");
    }

    @ParameterizedTest
    @CsvSource({
        "500,true,DestinationException",
        "201,true,DestinationException",
        "200,false,InvalidResponseFromDestination"
    })
    void retriesReuseTheRequestIdUntilTheDurationEnds(int status, boolean wellFormed, String code) throws Exception {
        endpoint.behave(
                request -> wellFormed ? Replies.ofEndpoint(request, status) : new StandIn.Reply(status, "thanks"));
        create("'RetryOptions': {'DurationInSeconds': 5}").put("a");

        hose.advanceUntil(Duration.ofSeconds(1), () -> !hose.keys("").isEmpty());

        JsonNode error = hose.awaitErrors("http-endpoint-failed/", 1).get(0);
        assertThat(Hose.rawData(error)).isEqualTo("a");
        assertThat(error.path("errorCode").asString()).isEqualTo("HttpEndpoint." + code);
        assertThat(endpoint.requests)
                .hasSizeGreaterThan(1)
                .hasSize(error.path("attemptsMade").asInt());
        assertThat(endpoint.requests.stream()
                        .map(request -> request.header("X-Amz-Firehose-Request-Id"))
                        .distinct())
                .hasSize(1);
    }

    @Test
    void tooLargeIsFinalAndTheStreamMovesOn() throws Exception {
        endpoint.behave(request -> Replies.ofEndpoint(request, 413));
        create("'RetryOptions': {'DurationInSeconds': 0}").put("a");
        hose.put("b");

        Await.until("the destination is called", () -> endpoint.requests.size() == 2);

        assertThat(endpoint.requests)
                .map(request -> RawAws.text(request.json().at("/records/0/data")))
                .containsExactly("a", "b");
        assertThat(hose.keys("")).isEmpty();
    }
}
