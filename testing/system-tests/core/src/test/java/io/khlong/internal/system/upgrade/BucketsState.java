package io.khlong.internal.system.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.kit.Digests;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import java.net.http.HttpResponse;

/** A bucket with an object of one chunk and one of several, an unfinished upload, and its configurations. */
final class BucketsState implements KeptState {
    private static final String LARGE = "0123456789".repeat(30_000);

    @Override
    public void write(Site site) {
        String bucket = site.aws().endpoint() + "/kept";
        if (RawHttp.put(bucket, "").statusCode() != 200) {
            // A release from before buckets is writing the fixture.
            return;
        }
        site.createQueue("bucket-events", "");
        RawHttp.put(
                bucket + "/small",
                "text",
                "Content-Type",
                "text/csv",
                "x-amz-meta-colour",
                "red",
                "x-amz-tagging",
                "a=b");
        RawHttp.put(bucket + "/large", LARGE);
        String upload = RawHttp.post(bucket + "/parts?uploads", "")
                .body()
                .replaceFirst("(?s).*<UploadId>(.*)</UploadId>.*", "$1");
        site.notes().setProperty("upload", upload);
        RawHttp.put(bucket + "/parts?partNumber=1&uploadId=" + upload, "part");
        RawHttp.put(
                bucket + "?lifecycle",
                "<L><Rule><ID>old</ID><Prefix/><Status>Enabled</Status><Expiration><Days>9</Days></Expiration></Rule></L>");
        RawHttp.put(
                bucket + "?notification",
                "<N><QueueConfiguration><Queue>" + RawAws.arn("sqs", "bucket-events")
                        + "</Queue><Event>s3:ObjectCreated:*</Event></QueueConfiguration></N>",
                "x-amz-skip-destination-validation",
                "true");
    }

    @Override
    public void check(Site site) {
        String upload = site.notes().getProperty("upload");
        if (upload == null) {
            return;
        }
        String bucket = site.aws().endpoint() + "/kept";
        HttpResponse<String> small = RawHttp.get(bucket + "/small");
        assertThat(small.body()).isEqualTo("text");
        assertThat(small.headers().map().toString())
                .contains("text/csv", "red", "x-amz-tagging-count=[1]", "rule-id=\"old\"");
        assertThat(RawHttp.get(bucket + "/large").body().equals(LARGE)).isTrue();
        RawHttp.post(
                bucket + "/parts?uploadId=" + upload,
                "<C><Part><PartNumber>1</PartNumber><ETag>" + Digests.hex(Digests.md5("part".getBytes(UTF_8)))
                        + "</ETag></Part></C>");
        assertThat(RawHttp.get(bucket + "/parts").body()).isEqualTo("part");
        assertThat(site.messages("bucket-events", 1)).singleElement().asString().contains("CompleteMultipartUpload");
    }
}
