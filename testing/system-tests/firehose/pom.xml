<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.khlong</groupId>
    <artifactId>khlong-system-tests</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>khlong-system-tests-firehose</artifactId>
  <description>System tests of Firehose</description>

  <dependencies>
    <dependency>
      <groupId>io.khlong</groupId>
      <artifactId>khlong-system-tests-support</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <!-- An independent reader of Parquet. -->
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>1.5.6.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Also delivers to the real servers that the script real-destinations starts. -->
    <profile>
      <id>real-destinations</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <khlong.test.s3>http://127.0.0.1:4646</khlong.test.s3>
                <khlong.test.opensearch>http://127.0.0.1:4648</khlong.test.opensearch>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
