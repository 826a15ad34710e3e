<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.khlong</groupId>
    <artifactId>khlong-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>khlong-system-tests</artifactId>
  <packaging>pom</packaging>
  <description>Tests of the whole server, through AWS's SDKs, sockets and processes</description>

  <properties>
    <!-- These modules make no jar, and nothing outside the build uses them. -->
    <maven.install.skip>true</maven.install.skip>
    <khlong.jar>${project.basedir}/../../../app/server/target/khlong.jar</khlong.jar>
    <khlong.classes>${project.basedir}/../support/target/khlong.jsa</khlong.classes>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.khlong</groupId>
      <artifactId>khlong-server</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>sqs</artifactId>
      <version>${aws-sdk.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>sns</artifactId>
      <version>${aws-sdk.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>kinesis</artifactId>
      <version>${aws-sdk.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>firehose</artifactId>
      <version>${aws-sdk.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.20</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.khlong</groupId>
      <artifactId>khlong-store-postgres</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <modules>
    <module>support</module>
    <module>core</module>
    <module>sns</module>
    <module>kinesis</module>
    <module>buckets</module>
    <module>firehose</module>
    <module>tables</module>
    <module>console</module>
    <module>cluster</module>
  </modules>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <khlong.jar>${khlong.jar}</khlong.jar>
            <khlong.classes>${khlong.classes}</khlong.classes>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>none</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
