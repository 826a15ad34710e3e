<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.khlong</groupId>
    <artifactId>khlong-system-tests</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>khlong-system-tests-manual</artifactId>
  <description>Tests of the manual's commands and links</description>

  <dependencies>
    <dependency>
      <groupId>io.khlong</groupId>
      <artifactId>khlong-system-tests-support</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
