package io.khlong.internal.system.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ESCAPE;

import io.khlong.internal.system.support.Clients;
import io.khlong.internal.system.support.Keys;
import io.khlong.internal.system.support.RawAws;
import io.khlong.internal.system.support.RawHttp;
import io.khlong.internal.system.support.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

class StoragePageTest extends ServicePages {
    @RegisterExtension
    static final TestServer GUARDED = Keys.server(Keys.limited(
            "lister",
            Keys.OWNERS_ACCOUNT,
            "{'Effect':'Allow','Action':['khlong:Inspect','s3:ListBucket','firehose:Describe*'],'Resource':'*'}"));

    @Test
    void aBucketIsCreatedFilledBrowsedAndEmptied() {
        String bucket = TestServer.uniqueName();
        S3Client s3 = s3();
        visit("bucket");
        press("New bucket");
        BROWSER.submit("name", bucket);
        press("Upload");
        choose("files", "a+b %.txt", "[104, 105]");
        BROWSER.submit("folder", "x/..");
        assertThat(s3.listObjectsV2(list -> list.bucket(bucket)).contents())
                .extracting(S3Object::key)
                .containsExactly("x/../a+b %.txt");

        press("x/");
        press("../");
        press("a+b %.txt");
        BROWSER.expect("dialog pre", "hi");
        assertThat(RawHttp.get((String) BROWSER.run("return document.querySelector('dialog a[download]').href"))
                        .body())
                .isEqualTo("hi");
        BROWSER.press(ESCAPE);
        BROWSER.click("Upload");
        choose("files", "a+b %.txt", "[]");
        BROWSER.attempt();
        BROWSER.expectAlert("will be replaced");
        BROWSER.submit();
        BROWSER.click("a+b %.txt");
        BROWSER.expect("dialog .caption", "All 0 B");
        BROWSER.press(ESCAPE);

        BROWSER.search("absent");
        BROWSER.expect(".panel", "Nothing found");
        BROWSER.search("");
        BROWSER.clickOn("tbody .danger");
        BROWSER.submit();
        BROWSER.expect(".panel", "This folder is empty");
        BROWSER.clickOn("header .danger");
        BROWSER.submit();
        BROWSER.expect("main", "No buckets yet");
    }

    @Test
    void previewsAreBoundedAndDeletionsTellWhatHappened() {
        String bucket = newBucket();
        S3Client s3 = s3();
        firehose("lake", bucket, settings -> {});
        s3.putObject(
                put -> put.bucket(bucket).key("large").contentType("text/html"),
                RequestBody.fromString(HOSTILE.repeat(20_000)));
        s3.putObject(put -> put.bucket(bucket).key("binary"), RequestBody.fromBytes(new byte[] {-1, 0}));
        visit("bucket/" + bucket);
        BROWSER.click("large");
        BROWSER.expect("dialog .caption", "The first 64 KiB");
        assertThat(BROWSER.textOf("dialog pre")).startsWith(HOSTILE).hasSize(64 << 10);
        BROWSER.press(ESCAPE);
        BROWSER.click("binary");
        BROWSER.expect("dialog", "in hex", "ff 00");
        BROWSER.press(ESCAPE);

        BROWSER.clickOn("header .danger");
        BROWSER.expect("dialog .warning", "It has 2 objects", "Firehoses write to it: lake");
        BROWSER.press(ESCAPE);
        BROWSER.clickOn(".selection input");
        BROWSER.clickOn(".selection .danger");
        s3.deleteObject(delete -> delete.bucket(bucket).key("binary"));
        BROWSER.submit();
        BROWSER.expectNotice("Deleted 1 object. 1 object had already gone.");
    }

    @Test
    void aBucketIsEmptiedWhateverItsKeysHold() {
        String bucket = newBucket();
        S3Client s3 = s3();
        List<String> keys = List.of(HOSTILE, "a b+c%2F&amp;", "x//y/", "bell\u0007", "line\r\n", " คลอง 🛶 ");
        keys.forEach(key -> s3.putObject(put -> put.bucket(bucket).key(key), RequestBody.empty()));
        visit("bucket/" + bucket);

        BROWSER.click("Empty");
        BROWSER.submit();

        BROWSER.expectNotice("Deleted 6 objects.");
        assertThat(s3.listObjectsV2(list -> list.bucket(bucket)).contents()).isEmpty();
    }

    @Test
    void aBucketIsMadeInTheRegionShownAndBackLeavesAFolder() {
        String bucket = TestServer.uniqueName();
        BROWSER.open(SERVER.endpoint() + "/_khlong/#/bucket?region=eu-west-1&account=" + aws.account);
        BROWSER.click("New bucket");
        BROWSER.attempt("name", "Not a name");
        BROWSER.expectAlert("not valid");
        BROWSER.submit("name", bucket);
        assertThat(s3().getBucketLocation(get -> get.bucket(bucket)).locationConstraintAsString())
                .isEqualTo("eu-west-1");

        BROWSER.click("Upload");
        choose("files", "large.bin", "6_000_000");
        BROWSER.submit("folder", "inside");
        BROWSER.click("inside/");
        BROWSER.expect("tbody", "large.bin", "5.7 MiB");
        BROWSER.back();
        BROWSER.expect("tbody", "inside/");
    }

    @Test
    void objectsObeyKeysAndAreKeptFromOtherPages() {
        S3Client s3 = GUARDED.client(S3Client.builder().forcePathStyle(true), Keys.OWNER, Clients.REGION);
        s3.createBucket(bucket -> bucket.bucket("private"));
        s3.putObject(put -> put.bucket("private").key("k"), RequestBody.fromString("the content"));
        String own = GUARDED.endpoint() + "/_khlong/";
        String object = own + "aws/s3?bucket=private&key=k";
        String owner = Keys.basic(Keys.OWNER, Keys.SECRET);

        assertThat(RawHttp.get(object).statusCode()).isEqualTo(403);
        for (String key : List.of("lister", Keys.STRANGER)) {
            assertThat(RawHttp.get(object, "Authorization", Keys.basic(key, Keys.SECRET))
                            .statusCode())
                    .isEqualTo(403);
        }
        for (String route : List.of("firehose/history?name=f", "firehose/file?name=f&bucket=b&key=k", "nodes")) {
            assertThat(RawHttp.get(own + "console/api/" + route, "Authorization", Keys.basic("lister", Keys.SECRET))
                            .statusCode())
                    .isEqualTo(403);
        }
        assertThat(RawHttp.get(object, "Authorization", owner, "Sec-Fetch-Site", "cross-site")
                        .statusCode())
                .isEqualTo(403);
        assertThat(RawHttp.put(object, "theirs", "Authorization", owner, "Origin", "http://other.example")
                        .statusCode())
                .isEqualTo(403);
        assertThat(RawHttp.get(own + "aws/s3?bucket=private&key=", "Authorization", owner)
                        .statusCode())
                .isEqualTo(400);
        assertThat(RawHttp.get(object + "&response-content-type=image/svg%2Bxml", "Authorization", owner)
                        .headers()
                        .firstValue("Content-Security-Policy"))
                .hasValue("sandbox");
        assertThat(RawHttp.get(object, "Authorization", owner).headers().firstValue("Cross-Origin-Resource-Policy"))
                .hasValue("same-origin");

        BROWSER.open("http://" + Keys.OWNER + ":" + Keys.SECRET + "@"
                + GUARDED.endpoint().getAuthority() + "/_khlong/#/bucket/private");
        BROWSER.click("k");
        BROWSER.expect("dialog pre", "the content");
    }

    @Test
    void aLeaseTableShowsOwnersAndLagAndWarnsBeforeItIsDeleted() {
        RawAws raw = new RawAws(SERVER.endpoint());
        List<String> numbers = new ArrayList<>();
        // The clock stands still, so the two have one creation time.
        raw.kinesis("CreateStream", "{'StreamName': 'another', 'ShardCount': 1}");
        raw.kinesis("CreateStream", "{'StreamName': 'orders', 'ShardCount': 2}");
        for (int i = 0; i < 4; i++) {
            numbers.add(raw.kinesis(
                            "PutRecord",
                            "{'StreamName': 'orders', 'PartitionKey': 'k', 'ExplicitHashKey': '0', 'Data': 'aGk='}")
                    .path("SequenceNumber")
                    .asString());
        }
        SERVER.advance(Duration.ofMinutes(5));
        raw.tables("CreateTable", """
                {'TableName': 'app', 'BillingMode': 'PAY_PER_REQUEST',
                 'KeySchema': [{'AttributeName': 'leaseKey', 'KeyType': 'HASH'}],
                 'AttributeDefinitions': [{'AttributeName': 'leaseKey', 'AttributeType': 'S'}]}""");
        String lease =
                "{'TableName': 'app', 'Item': {'leaseKey': {'S': 'shardId-00000000000%d'}, 'checkpoint': {'S': '%s'}%s}}";
        raw.tables("PutItem", lease, 0, numbers.get(0), ", 'leaseOwner': {'S': '" + HOSTILE + "'}");
        raw.tables("PutItem", lease, 1, "TRIM_HORIZON", "");

        BROWSER.open(SERVER.endpoint() + "/_khlong/#/table/app?region=us-east-1&account=" + Clients.ACCOUNT);
        BROWSER.expect("tr[data-key=shardId-000000000000]", "orders", HOSTILE);
        assertThat(BROWSER.textOf("tr[data-key^=shardId] .number").lines()).containsExactly("3", "5 min", "0", "–");
        BROWSER.expect("tr[data-key=shardId-000000000001]", "no owner");

        press("As stored");
        BROWSER.search("absent");
        BROWSER.expect(".panel", "Nothing found");
        BROWSER.click("Delete");
        BROWSER.expect("dialog .warning", "2 leases", "1 worker");

        BROWSER.open(SERVER.endpoint() + "/_khlong/#/table/app?tab=connections&account=" + Clients.ACCOUNT);
        BROWSER.expect(".map", "leases");
        assertThat(BROWSER.textOf(".node b").lines()).containsExactlyInAnyOrder("orders", "app");
        BROWSER.click("orders");
        BROWSER.expect("h1", "orders");
        BROWSER.click("Delete");
        BROWSER.expect("dialog .warning", "KCL applications have checkpoints in it: app");
    }
}
