package io.khlong.internal.system.firehose;

import static org.assertj.core.api.Assertions.assertThat;

import io.khlong.internal.firehose.FirehoseOptions;
import io.khlong.internal.system.support.Await;
import io.khlong.internal.system.support.StandIn;
import io.khlong.internal.system.support.TestServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;
import tools.jackson.databind.JsonNode;

class FormatsTest {
    private static final String OPEN_X = "'OpenXJsonSerDe': {}";
    private static final String PARQUET = "'ParquetSerDe': {}";
    private static final String EVERY_TYPE = """
            {"B": true, "t": -8, "s": 300, "i": "70000", "l": 9007199254740993, "f": 1.5, "d": -2.25, "m": -12.345,
             "text": "ค", "v": "abcdef", "bin": "aGk=", "day": "2024-02-29", "ts": "2024-02-29T12:30:45.123Z", "extra": 1,
             "items": [{"sku": "a", "sizes": [1, null, 3]}, null, {"sizes": []}], "counts": {"x": 1, "y": null}}""";

    private static final StandIn GLUE =
            new StandIn(request -> request.json().path("Name").asString().equals("remote")
                    ? new StandIn.Reply(
                            200,
                            "{\"Table\":{\"StorageDescriptor\":{\"Columns\":[{\"Name\":\"id\",\"Type\":\"struct<n:int>\"}]}}}")
                    : new StandIn.Reply(400, "{\"__type\":\"EntityNotFoundException\"}"));

    @RegisterExtension
    static final TestServer SERVER = new TestServer(options -> options.service(FirehoseOptions.DEFAULTS
            .withGlueEndpoint(GLUE.url())
            .withTable("shop.all", """
                    b boolean, t tinyint, s smallint, i int, l bigint, f float, d double, m decimal(20,2), text string,
                    v varchar(3), bin binary, day date, ts timestamp,
                    items array<struct<sku:string,sizes:array<int>>>, counts map<string,int>""")
            .withTable("shop.visits", "place struct<town:string,code:int>")
            .withTable("shop.maps", "m map<int,int>")
            .withTable("shop.events", "id int, seen_at timestamp, tags array<string>")));

    private final Hose hose = Hose.on(SERVER);

    @AfterAll
    static void stopGlue() {
        GLUE.close();
    }

    private Path convert(String table, String deserializer, String serializer, String... records) throws Exception {
        hose.createS3("'Prefix': 'data/', 'ErrorOutputPrefix': 'bad/', "
                        + Hose.conversion(table, deserializer, serializer))
                .put(records);
        hose.advance(Hose.MINUTE);
        return hose.awaitFile("data/");
    }

    private static List<String> parquet(Path file) throws Exception {
        assertThat(file.toString()).endsWith(".parquet");
        return Readers.duckDb("select * from '" + file + "'");
    }

    @Test
    void aParquetFileInABucketThatExistsIsReadThroughTheS3Api(@TempDir Path folder) throws Exception {
        S3Client s3 = SERVER.client(S3Client.builder());
        s3.createBucket(call -> call.bucket(hose.name()));
        hose.createS3(Hose.conversion("events", OPEN_X, PARQUET)).put("{\"id\": 7}");
        hose.advance(Hose.MINUTE);

        List<S3Object> objects = Await.answer(
                "an object",
                () -> s3.listObjectsV2(call -> call.bucket(hose.name())).contents(),
                found -> !found.isEmpty());
        s3.getObject(call -> call.bucket(hose.name()).key(objects.get(0).key()), folder.resolve("read.parquet"));

        assertThat(parquet(folder.resolve("read.parquet")))
                .singleElement()
                .asString()
                .contains("7");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "'Compression': 'GZIP', 'WriterVersion': 'V2'",
                "'Compression': 'UNCOMPRESSED', 'EnableDictionaryCompression': false"
            })
    void duckDbReadsEveryTypeFromParquet(String settings) throws Exception {
        Path file = convert("all", OPEN_X, "'ParquetSerDe': {" + settings + "}", EVERY_TYPE + "{}");

        assertThat(parquet(file))
                .containsExactly(
                        "true|-8|300|70000|9007199254740993|1.5|-2.25|-12.35|ค|abc|hi|2024-02-29|2024-02-29 12:30:45.123"
                                + "|[{'sku': a, 'sizes': [1, NULL, 3]}, NULL, {'sku': NULL, 'sizes': []}]|{x=1, y=NULL}",
                        "null" + "|null".repeat(14));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "'Compression': 'ZLIB', 'FormatVersion': 'V0_11'",
                "'Compression': 'NONE', 'BloomFilterColumns': ['text']"
            })
    void orcsOwnReaderReadsEveryType(String settings) throws Exception {
        Path file = convert("all", OPEN_X, "'OrcSerDe': {" + settings + "}", EVERY_TYPE.repeat(1_500), "{}");

        List<String> rows = Readers.orc(file);
        assertThat(rows).hasSize(1_501).endsWith("null" + "|null".repeat(14));
        assertThat(rows.stream().limit(1_500).distinct())
                .containsExactly(
                        "1|-8|300|70000|9007199254740993|1.5|-2.25|-12.35|\"ค\"|\"abc\"|\"hi\"|19782|2024-02-29 12:30:45.123"
                                + "|[[\"a\", [1, null, 3]], null, [null, []]]|[{\"key\": \"x\", \"value\": 1}, {\"key\": \"y\", \"value\": null}]");
    }

    @Test
    void openXFillsAStructFromAnArrayInOrderOrFromASingleValue() throws Exception {
        Path file = convert(
                "visits", OPEN_X, PARQUET, "{\"place\": \"unknown\"}", "{\"place\": [\"Hat Yai\", \"90110\", 1]}");

        assertThat(parquet(file))
                .containsExactly("{'town': unknown, 'code': NULL}", "{'town': Hat Yai, 'code': 90110}");
    }

    @Test
    void openXCoercesRenamesAndReadsEachFormOfTimestamp() throws Exception {
        Path file = convert(
                "events",
                "'OpenXJsonSerDe': {'ConvertDotsInJsonKeysToUnderscores': true, 'ColumnToJsonKeyMappings': {'id': 'number'}}",
                PARQUET,
                "{\"number\": 1, \"seen.at\": 1700000000, \"tags\": \"alone\"}",
                "{\"Number\": \"2\", \"seen.at\": 1700000000.5, \"tags\": [{\"a\":1}]}",
                "{\"seen.at\": 1700000000250}",
                "{\"seen_at\": \"2023-11-14 22:13:20\"}");

        assertThat(parquet(file))
                .containsExactly(
                        "1|2023-11-14 22:13:20|[alone]",
                        "2|2023-11-14 22:13:20.5|['{\"a\":1}']",
                        "null|2023-11-14 22:13:20.25|null",
                        "null|2023-11-14 22:13:20|null");
    }

    @Test
    void badRecordAloneGoesToTheErrorOutput() throws Exception {
        List<String> bad = List.of(
                "{\"id\": \"3\"}",
                "{\"tags\": \"alone\"}",
                "{\"id\": 4}{\"id\": 3000000000}",
                "[{\"id\": 5}]",
                "{\"id\": 1e999999999}",
                "{\"id\":");
        List<String> records = new ArrayList<>(bad);
        records.add(0, "{\"ID\": 1, \"seen_at\": \"15/11/2023 05:13 +0700\"}");
        records.add("{\"id\": 2, \"seen_at\": 1700000000250}");

        Path file = convert(
                "events",
                "'HiveJsonSerDe': {'TimestampFormats': ['dd/MM/YYYY HH:mm Z', 'millis']}",
                PARQUET,
                records.toArray(String[]::new));

        assertThat(parquet(file)).containsExactly("1|2023-11-14 22:13:00|null", "2|2023-11-14 22:13:20.25|null");
        List<JsonNode> errors = hose.awaitErrors("bad/format-conversion-failed/", bad.size());
        assertThat(errors).map(Hose::rawData).isEqualTo(bad);
        assertThat(errors.get(0).path("lastErrorCode").asString()).isEqualTo("DataFormatConversion.MalformedData");
        assertThat(errors.get(5).path("lastErrorCode").asString()).isEqualTo("DataFormatConversion.ParseError");
        assertThat(errors.get(0).path("dataCatalogTable").path("tableName").asString())
                .isEqualTo("events");
    }

    @Test
    void impossibleOffsetOrAFloodOfRowsDoesNotHoldUpTheStream() throws Exception {
        Path file = convert(
                "all",
                OPEN_X,
                PARQUET,
                "{\"ts\": \"2024-01-01T00:00:00+25:00\"}",
                "{}".repeat(300_000),
                "{\"b\": true}");

        assertThat(parquet(file)).containsExactly("true" + "|null".repeat(14));
        assertThat(hose.awaitErrors("bad/", 2))
                .map(error -> error.path("lastErrorMessage").asString())
                .containsExactly(
                        "Column ts: the value is not a timestamp in a form that the deserializer reads.",
                        "The record makes more than 4000000 fields, counting nulls.");
    }

    @Test
    void mapWhoseKeysCollideDoesNotSpoilTheFile() throws Exception {
        String bad = "{\"m\": {\"1\": 1, \"01\": 2}}";

        assertThat(parquet(convert("maps", OPEN_X, PARQUET, bad, "{\"m\": {\"1\": 1, \"2\": 2}}")))
                .containsExactly("{1=1, 2=2}");
        assertThat(hose.awaitErrors("bad/", 1)).map(Hose::rawData).containsExactly(bad);
    }

    @Test
    void schemaComesFromGlueUnlessItWasConfigured() throws Exception {
        assertThat(hose.call("CreateDeliveryStream", hose.s3(Hose.conversion("missing", OPEN_X, PARQUET)))
                        .body())
                .contains("InvalidArgumentException", "shop.missing", "EntityNotFoundException");

        assertThat(parquet(convert("remote", OPEN_X, PARQUET, "{\"id\": {\"n\": 1}}")))
                .containsExactly("{'n': 1}");
    }
}
