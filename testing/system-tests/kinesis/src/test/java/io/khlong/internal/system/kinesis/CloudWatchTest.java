package io.khlong.internal.system.kinesis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.amazonaws.auth.AWSStaticCredentialsProvider;
import com.amazonaws.auth.BasicAWSCredentials;
import com.amazonaws.client.builder.AwsClientBuilder.EndpointConfiguration;
import com.amazonaws.services.cloudwatch.AmazonCloudWatch;
import com.amazonaws.services.cloudwatch.AmazonCloudWatchClientBuilder;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.cloudwatch.CloudWatchClient;
import software.amazon.awssdk.services.cloudwatch.model.CloudWatchException;
import software.amazon.awssdk.services.cloudwatch.model.Dimension;
import software.amazon.awssdk.services.cloudwatch.model.InvalidParameterValueException;
import software.amazon.awssdk.services.cloudwatch.model.MetricDatum;
import software.amazon.awssdk.services.cloudwatch.model.StandardUnit;

class CloudWatchTest {
    @RegisterExtension
    static final TestServer SERVER = new TestServer();

    @RegisterExtension
    static final TestServer WITH_KEYS = Keys.server();

    private static final String SCOPE = "account=\"000000000000\",";

    private final CloudWatchClient cloudWatch = SERVER.client(CloudWatchClient.builder());

    @BeforeEach
    void reset() {
        assertThat(RawHttp.post(SERVER.endpoint() + "/_khlong/reset", "").statusCode())
                .isEqualTo(200);
    }

    @Test
    void aStatisticSetIsShownWithItsDimensions() {
        put(
                cloudWatch,
                datum("Time")
                        .unit(StandardUnit.MILLISECONDS)
                        .dimensions(dimension("ShardId", "s-1"))
                        .statisticValues(set ->
                                set.sampleCount(4.0).sum(10.0).minimum(1.0).maximum(6.0)));

        String labels = "{" + SCOPE
                + "dimension_ShardId=\"s-1\",metric=\"Time\",namespace=\"app\",region=\"us-east-1\",unit=\"Milliseconds\"} ";
        assertThat(scrape())
                .contains(
                        "value" + labels + "2.5",
                        "samples" + labels + "4.0",
                        "sum" + labels + "10.0",
                        "minimum" + labels + "1.0",
                        "maximum" + labels + "6.0");
    }

    @Test
    void theNewestPointOfASeriesIsKeptThroughARestartUntilNobodyReportsIt() {
        Instant early = Instant.parse("2020-01-01T00:00:00Z");
        put(
                cloudWatch,
                datum("m").timestamp(early.plusSeconds(1)).values(1.0, 5.0, 9.0).counts(3.0, 1.0, 0.0));
        put(cloudWatch, datum("m").timestamp(early).value(7.0));
        assertThat(valuesOf("value")).containsExactly(2.0);
        assertThat(valuesOf("maximum")).containsExactly(5.0);
        put(
                cloudWatch,
                datum("m").timestamp(Instant.parse("2999-01-01T00:00:00Z")).value(8.0));
        put(cloudWatch, datum("m").value(3.0));

        SERVER.restart();
        SERVER.advance(Duration.ofHours(3).minusMillis(1));
        assertThat(valuesOf("value")).containsExactly(3.0);
        SERVER.advance(Duration.ofMillis(1));
        assertThat(scrape()).contains("series 0.0", "expired_series_total 1.0");
        SERVER.restart();
        assertThat(valuesOf("value")).isEmpty();
    }

    @Test
    void theCurrentJavaSdkSpeaksCompressedCborAndSignsIt() {
        List<SdkHttpRequest> sent = new ArrayList<>();
        ExecutionInterceptor recorder = new ExecutionInterceptor() {
            @Override
            public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes attributes) {
                sent.add(context.httpRequest());
            }
        };
        try (CloudWatchClient signed = CloudWatchClient.builder()
                .endpointOverride(WITH_KEYS.endpoint())
                .region(Region.of(Clients.REGION))
                .credentialsProvider(() -> AwsBasicCredentials.create(Keys.OWNER, Keys.SECRET))
                .overrideConfiguration(settings -> settings.addExecutionInterceptor(recorder))
                .build()) {
            putMany(signed, 0, "v");
        }

        assertThat(sent.get(0).firstMatchingHeader("Smithy-Protocol")).contains("rpc-v2-cbor");
        assertThat(sent.get(0).firstMatchingHeader("Content-Encoding")).contains("gzip");
        assertThat(scrapeAs(Keys.OWNER))
                .filteredOn(line -> line.startsWith("value{"))
                .hasSize(1_000);
        assertThat(scrapeAs(Keys.STRANGER)).noneMatch(line -> line.contains("{"));
        assertThatThrownBy(() -> put(
                        WITH_KEYS.client(CloudWatchClient.builder(), Keys.POWERLESS, Clients.REGION),
                        datum("m").value(1.0)))
                .hasMessageContaining("not authorized to perform: cloudwatch:PutMetricData");
    }

    @Test
    void theOldJavaSdkSpeaksQuery() {
        AmazonCloudWatch old = AmazonCloudWatchClientBuilder.standard()
                .withEndpointConfiguration(
                        new EndpointConfiguration(SERVER.endpoint().toString(), Clients.REGION))
                .withCredentials(new AWSStaticCredentialsProvider(new BasicAWSCredentials("test", "secret")))
                .build();
        var datum = new com.amazonaws.services.cloudwatch.model.MetricDatum()
                .withMetricName("m")
                .withValues(2.0, 4.0);
        var request = new com.amazonaws.services.cloudwatch.model.PutMetricDataRequest()
                .withNamespace("app")
                .withMetricData(datum);
        try {
            old.putMetricData(request);
            assertThat(valuesOf("value")).containsExactly(3.0);
            datum.withValue(1.0);
            assertThatThrownBy(() -> old.putMetricData(request))
                    .isInstanceOf(com.amazonaws.services.cloudwatch.model.InvalidParameterCombinationException.class);
            assertThatThrownBy(old::listMetrics).hasMessageStartingWith("ListMetrics is not supported");
        } finally {
            old.shutdown();
        }
    }

    @Test
    void jsonMayBeCompressedButNotWithoutBound() throws IOException {
        String body =
                "{\"Namespace\":\"app\",\"EntityMetricData\":[{\"MetricData\":[{\"MetricName\":\"m\",\"Value\":4e100}]}]}";
        assertThat(postCompressed(body).statusCode()).isEqualTo(200);
        assertThat(valuesOf("value")).containsExactly(4e100);
        assertThat(postCompressed(body + " ".repeat(17 << 20)).statusCode()).isEqualTo(413);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"Value":1} | MissingParameter | metricName
            {"MetricName":"m"} | InvalidParameterCombination | exactly one of
            {"MetricName":"m","Value":1e300} | InvalidParameterValue | MetricData.member.2.Value
            {"MetricName":"m","Value":1,"Unit":"Furlongs"} | InvalidParameterValue | Furlongs
            {"MetricName":"m","Value":1,"StorageResolution":5} | InvalidParameterValue | 1 or 60
            {"MetricName":"m","Values":[1,2],"Counts":[1]} | InvalidParameterValue | same size
            {"MetricName":"m","Values":[1],"Counts":[-1]} | InvalidParameterValue | Counts
            {"MetricName":"m","Value":1,"Dimensions":[{"Name":"a","Value":"1"},{"Name":"a","Value":"2"}]} | InvalidParameterValue | twice
            """)
    void oneBadDatumRefusesTheWholeCall(String datum, String code, String cause) throws IOException {
        HttpResponse<String> reply = postCompressed(
                "{\"Namespace\":\"app\",\"MetricData\":[{\"MetricName\":\"m\",\"Value\":1}," + datum + "]}");
        assertThat(reply.headers().firstValue("x-amzn-query-error")).contains(code + ";Sender");
        assertThat(reply.body()).contains(cause);
        assertThat(valuesOf("value")).isEmpty();
    }

    @Test
    void errorsAndOtherOperationsAreNamedInCbor() {
        assertThatThrownBy(() -> put(cloudWatch, datum("m").value(Double.NaN)))
                .isInstanceOf(InvalidParameterValueException.class)
                .hasMessageContaining("NaN");
        assertThatThrownBy(cloudWatch::describeAlarms)
                .isInstanceOf(CloudWatchException.class)
                .hasMessageStartingWith("DescribeAlarms is not supported");
    }

    @Test
    void textsStayTextAndNamesThatLookAlikeStayApart() {
        Stream.of("a.b", "a_b", "a_x002eb", "a b", "a😀", "account")
                .forEach(name -> put(
                        cloudWatch, datum("m").dimensions(dimension(name, "v")).value(1.0)));
        put(cloudWatch, datum("m\"} 1\nkhlong_cloudwatch_forged{a=\"\\").value(1.0));

        assertThat(valuesOf("value")).hasSize(7);
        assertThat(scrape())
                .noneMatch(line -> line.startsWith("forged"))
                .anyMatch(line -> line.contains("dimension_a_x002eb="))
                .anyMatch(line -> line.contains("metric=\"m\\\"} 1\\nkhlong_cloudwatch_forged{a=\\\"\\\\\""));
    }

    @Test
    void overflowIsCountedAndAFullAccountDoesNotKeepAnotherOut() {
        String large = "v".repeat(1_000);
        IntStream.range(0, 4).forEach(batch -> putMany(cloudWatch, batch, large));
        double kept = valuesOf("series").get(0);
        assertThat(kept).isBetween(1_000.0, 3_500.0);
        assertThat(valuesOf("dropped_points_total")).containsExactly(4_000 - kept);

        putMany(SERVER.client(CloudWatchClient.builder(), "222222222222", Clients.REGION), 0, large);
        List<String> lines = scrape();
        assertThat(lines)
                .filteredOn(line -> line.startsWith("value{account=\"222222222222\""))
                .hasSize(1_000);
        assertThat(lines).contains("displaced_series_total 1000.0", "series " + kept);
    }

    private static MetricDatum.Builder datum(String name) {
        return MetricDatum.builder().metricName(name);
    }

    private static Dimension dimension(String name, String value) {
        return Dimension.builder().name(name).value(value).build();
    }

    private static void put(CloudWatchClient client, MetricDatum.Builder datum) {
        client.putMetricData(request -> request.namespace("app").metricData(datum.build()));
    }

    private static void putMany(CloudWatchClient client, int batch, String dimension) {
        client.putMetricData(request -> request.namespace("app")
                .metricData(IntStream.range(0, 1_000)
                        .mapToObj(number -> datum("m%d-%03d".formatted(batch, number))
                                .dimensions(dimension("d", dimension))
                                .value(1.0)
                                .build())
                        .toList()));
    }

    private static HttpResponse<String> postCompressed(String json) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(body)) {
            out.write(json.getBytes(UTF_8));
        }
        return RawHttp.post(
                SERVER.endpoint() + "/",
                body.toByteArray(),
                "X-Amz-Target",
                "GraniteServiceVersion20100801.PutMetricData",
                "Content-Type",
                "application/x-amz-json-1.0",
                "Content-Encoding",
                "gzip");
    }

    private static List<Double> valuesOf(String metric) {
        return scrape().stream()
                .filter(line -> line.startsWith(metric + "{") || line.startsWith(metric + " "))
                .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' '))))
                .toList();
    }

    private static List<String> scrape() {
        return linesOf(RawHttp.get(SERVER.endpoint() + "/_khlong/metrics"));
    }

    private static List<String> scrapeAs(String key) {
        return linesOf(
                RawHttp.get(WITH_KEYS.endpoint() + "/_khlong/metrics", "Authorization", Keys.basic(key, Keys.SECRET)));
    }

    /** CloudWatch's lines, without their common start. */
    private static List<String> linesOf(HttpResponse<String> scrape) {
        assertThat(scrape.statusCode()).isEqualTo(200);
        String prefix = "khlong_cloudwatch_";
        return scrape.body()
                .lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }
}
