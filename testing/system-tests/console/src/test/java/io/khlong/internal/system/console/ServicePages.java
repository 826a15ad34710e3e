package io.khlong.internal.system.console;

import static io.khlong.internal.system.support.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;

import io.khlong.internal.firehose.FirehoseOptions;
import io.khlong.internal.outbound.OutboundOptions;
import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.StandIn;
import io.khlong.internal.system.support.TestServer;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.services.firehose.model.ExtendedS3DestinationConfiguration;
import software.amazon.awssdk.services.s3.S3Client;

/** What the tests of the services' pages share. Each test has an account of its own. */
abstract class ServicePages {
    static final String HOSTILE = "<img src=x onerror=alert(1)>";
    static final StandIn OUTSIDE = new StandIn(request -> new StandIn.Reply(200, "{}"));

    @RegisterExtension
    static final TestServer SERVER =
            new TestServer(options -> options.outbound(OutboundOptions.DEFAULTS.withLambdaEndpoint(OUTSIDE.url()))
                    .service(FirehoseOptions.DEFAULTS.withTable("shop.orders", "id bigint")));

    @RegisterExtension
    static final Browser BROWSER = new Browser();

    final Aws aws = new Aws(SERVER);

    /** Draws the page afresh, even if it is open. */
    void visit(String place) {
        BROWSER.visit(SERVER, aws, place + (place.contains("?") ? "&" : "?") + "visit=" + TestServer.uniqueName());
    }

    /** Reaches a control by Tab, and presses it. */
    static void press(String name) {
        eventually(() -> assertThat(BROWSER.textOf("a, button")).contains(name));
        BROWSER.tabTo(name);
        BROWSER.press(ENTER);
    }

    /** Gives the dialog's file input a file, as the browser's chooser would. */
    static void choose(String input, String name, String bytes) {
        eventually(() -> BROWSER.run("const chosen = new DataTransfer();"
                + "chosen.items.add(new File([new Uint8Array(" + bytes + ")], '" + name + "'));"
                + "document.querySelector('dialog [name=" + input + "]').files = chosen.files"));
    }

    S3Client s3() {
        return SERVER.client(S3Client.builder().forcePathStyle(true), aws.account, Clients.REGION);
    }

    /** Buckets' names are unique across accounts. */
    String newBucket() {
        String name = TestServer.uniqueName();
        s3().createBucket(bucket -> bucket.bucket(name));
        return name;
    }

    void firehose(String name, String bucket, Consumer<ExtendedS3DestinationConfiguration.Builder> more) {
        aws.firehose.createDeliveryStream(stream -> stream.deliveryStreamName(name)
                .extendedS3DestinationConfiguration(s3 -> more.accept(toBucket(bucket, s3))));
    }

    void firehoseReading(String name, String stream) {
        aws.firehose.createDeliveryStream(create -> create.deliveryStreamName(name)
                .deliveryStreamType("KinesisStreamAsSource")
                .kinesisStreamSourceConfiguration(
                        source -> source.kinesisStreamARN(aws.arn("kinesis", "stream/" + stream))
                                .roleARN(role()))
                .extendedS3DestinationConfiguration(s3 -> toBucket("archive", s3)));
    }

    private ExtendedS3DestinationConfiguration.Builder toBucket(
            String bucket, ExtendedS3DestinationConfiguration.Builder s3) {
        return s3.bucketARN("arn:aws:s3:::" + bucket)
                .roleARN(role())
                .bufferingHints(hints -> hints.sizeInMBs(1).intervalInSeconds(0));
    }

    private String role() {
        return "arn:aws:iam::" + aws.account + ":role/any";
    }
}
