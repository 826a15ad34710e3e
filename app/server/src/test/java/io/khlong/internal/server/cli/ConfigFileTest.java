package io.khlong.internal.server.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.khlong.internal.plugin.config.StartException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    private static final Map<String, ConfigFile.Form> KEYS = Map.of(
            "port",
            ConfigFile.Form.SINGLE,
            "public-url",
            ConfigFile.Form.SINGLE,
            "data",
            ConfigFile.Form.SINGLE,
            "function",
            ConfigFile.Form.MAPPING,
            "origin",
            ConfigFile.Form.LIST);

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void aByteOrderMarkCrlfQuotesAndThaiAllRead(String encoding) throws IOException {
        String yaml =
                "\uFEFF# ตั้งค่า\r\nport: \"0456\"\r\ndata: ข้อมูล\r\nfunction:\r\n  resize: http://h/a=b\r\norigin: [a, b]\r\n";

        assertThat(read(yaml.getBytes(Charset.forName(encoding))))
                .containsExactly("port 0456", "data ข้อมูล", "function resize=http://h/a=b", "origin a", "origin b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# nothing yet\n", "---\n"})
    void anEmptyFileSetsNothing(String yaml) throws IOException {
        assertThat(read(yaml.getBytes(UTF_8))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "publicUrl: x | unknown key 'publicUrl'; the nearest is 'public-url'",
                "port: 2      | 'port' is set twice",
                "data:        | 'data' needs a single value",
                "data: [a]    | 'data' needs a single value",
                "function: f  | expected lines of the form",
                "data: a: b   | not valid YAML"
            })
    void aMistakeIsNamedWithItsFileAndLine(String secondLine, String message) {
        assertThatThrownBy(() -> read(("port: 1\n" + secondLine + "\n").getBytes(UTF_8)))
                .isInstanceOf(StartException.class)
                .hasMessageContaining("khlong.yaml, line 2: " + message);
    }

    @Test
    void aDocumentMayBeWrittenOutInYaml() throws IOException {
        assertThat(read("function:\n  key: {Version: 2012-10-17, Principal: [000000000042]}\n".getBytes(UTF_8)))
                .containsExactly("function key={\"Version\":\"2012-10-17\",\"Principal\":[\"000000000042\"]}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFAWSTemplateFormatVersion: 2010-09-09\r\nDescription: none yet\r\n",
                "Parameters:\n  Name: {Default: !Ref Other}\nResources:\n  Q:\n    Type: 'AWS::SQS::Queue'\n",
                "{\"Resources\":{\"Q\":{\"Type\":\"AWS::SQS::Queue\"}}}",
                "{\n\t\"Resources\": {\n\t\t\"Q\": {\n\t\t\t\"Type\" : \"AWS::SNS::Topic\"\n\t\t}\n\t}\n}"
            })
    void aCloudFormationTemplateIsCalledOne(String template) {
        assertThatThrownBy(() -> read(template.getBytes(UTF_8)))
                .hasMessageContaining("khlong.yaml is a CloudFormation template");
    }

    @Test
    void anotherEncodingIsRefusedRatherThanMisread() {
        assertThatThrownBy(() -> read("data: café\n".getBytes(ISO_8859_1))).hasMessageEndingWith("save it as UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"khlong.yaml", "elasticmq.conf"})
    void aFolderInTheFilesPlaceIsRefusedInPlainWords(String name) throws IOException {
        // Docker makes one when the file that it is to mount is missing.
        Path path = Files.createDirectory(folder.resolve(name));

        assertThatThrownBy(() -> ConfigFile.read(path, KEYS))
                .hasMessageStartingWith("Cannot read the config file " + path)
                .hasMessageNotContaining("Exception");
    }

    private List<String> read(byte[] content) throws IOException {
        return ConfigFile.read(Files.write(folder.resolve("khlong.yaml"), content), KEYS).settings().stream()
                .map(setting -> setting.name() + " " + setting.value())
                .toList();
    }
}
