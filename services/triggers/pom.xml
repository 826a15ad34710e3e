<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.khlong</groupId>
    <artifactId>khlong-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>khlong-triggers</artifactId>
  <description>Internal: triggers, with Lambda's API</description>

  <dependencies>
    <dependency>
      <groupId>io.khlong</groupId>
      <artifactId>khlong-plugin</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.khlong</groupId>
      <artifactId>khlong-filter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.khlong</groupId>
      <artifactId>khlong-sqs</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.khlong</groupId>
      <artifactId>khlong-kinesis</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.khlong</groupId>
      <artifactId>khlong-buckets</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.khlong</groupId>
      <artifactId>khlong-engine</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
