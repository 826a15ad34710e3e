<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.khlong</groupId>
    <artifactId>khlong-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>khlong-firehose-formats</artifactId>
  <description>Internal: Firehose's Parquet and ORC writers, kept apart for their large dependencies</description>

  <dependencies>
    <dependency>
      <groupId>io.khlong</groupId>
      <artifactId>khlong-firehose</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
