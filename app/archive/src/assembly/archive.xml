<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
    <format>zip</format>
  </formats>

  <files>
    <file>
      <source>src/main/bin/khlong</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
      <lineEnding>unix</lineEnding>
    </file>
    <file>
      <source>src/main/bin/khlong.cmd</source>
      <outputDirectory>bin</outputDirectory>
      <lineEnding>windows</lineEnding>
    </file>
    <file>
      <source>../server/src/main/jvm.options</source>
      <outputDirectory>bin</outputDirectory>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/../..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>LICENSE</include>
        <include>NOTICE</include>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>CONTRIBUTING.md</include>
        <include>docs/**</include>
        <include>examples/orders/**</include>
        <include>deploy/helm/**</include>
        <include>deploy/monitoring/**</include>
        <include>deploy/systemd/**</include>
      </includes>
    </fileSet>
  </fileSets>

  <dependencySets>
    <!-- Its manifest lists the jars in lib. -->
    <dependencySet>
      <outputFileNameMapping>khlong.jar</outputFileNameMapping>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>io.khlong:khlong-server</include>
      </includes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <outputFileNameMapping>${artifact.artifactId}-${artifact.baseVersion}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>io.khlong:khlong-server</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
