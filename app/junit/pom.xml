<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.khlong</groupId>
    <artifactId>khlong-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>khlong-junit</artifactId>
  <description>Khlong inside a test's JVM: the embedding API and the JUnit 5 extension, as one jar with no dependencies</description>

  <properties>
    <shaded>io.khlong.internal.shaded</shaded>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.khlong</groupId>
      <artifactId>khlong-server</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>io.khlong</groupId>
          <artifactId>khlong-store-rocksdb</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.khlong</groupId>
          <artifactId>khlong-store-postgres</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.khlong</groupId>
          <artifactId>khlong-cluster</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.khlong</groupId>
          <artifactId>khlong-firehose-formats</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.postgresql</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.eclipse.angus</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>auth</artifactId>
        </exclusion>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>sts</artifactId>
        </exclusion>
        <exclusion>
          <groupId>software.amazon.awssdk</groupId>
          <artifactId>url-connection-client</artifactId>
        </exclusion>
        <exclusion>
          <groupId>software.amazon.cryptools</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.netty</groupId>
          <artifactId>netty-transport-native-epoll</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.netty</groupId>
          <artifactId>netty-tcnative-boringssl-static</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Otherwise a second build would shade the shaded jar. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <dependencyReducedPomLocation>${project.build.directory}/reduced-pom.xml</dependencyReducedPomLocation>
              <artifactSet>
                <excludes>
                  <exclude>org.jspecify:*</exclude>
                </excludes>
              </artifactSet>
              <relocations>
                <relocation><pattern>com.ctc.wstx</pattern><shadedPattern>${shaded}.com.ctc.wstx</shadedPattern></relocation>
                <relocation><pattern>com.fasterxml</pattern><shadedPattern>${shaded}.com.fasterxml</shadedPattern></relocation>
                <relocation><pattern>com.typesafe</pattern><shadedPattern>${shaded}.com.typesafe</shadedPattern></relocation>
                <relocation><pattern>io.airlift</pattern><shadedPattern>${shaded}.io.airlift</shadedPattern></relocation>
                <relocation><pattern>io.netty</pattern><shadedPattern>${shaded}.io.netty</shadedPattern></relocation>
                <relocation><pattern>io.prometheus</pattern><shadedPattern>${shaded}.io.prometheus</shadedPattern></relocation>
                <relocation><pattern>org.apache.hc</pattern><shadedPattern>${shaded}.org.apache.hc</shadedPattern></relocation>
                <relocation><pattern>org.bouncycastle</pattern><shadedPattern>${shaded}.org.bouncycastle</shadedPattern></relocation>
                <relocation><pattern>org.codehaus.stax2</pattern><shadedPattern>${shaded}.org.codehaus.stax2</shadedPattern></relocation>
                <relocation><pattern>org.publicsuffix</pattern><shadedPattern>${shaded}.org.publicsuffix</shadedPattern></relocation>
                <relocation><pattern>org.reactivestreams</pattern><shadedPattern>${shaded}.org.reactivestreams</shadedPattern></relocation>
                <relocation><pattern>org.slf4j</pattern><shadedPattern>${shaded}.org.slf4j</shadedPattern></relocation>
                <relocation><pattern>org.snakeyaml</pattern><shadedPattern>${shaded}.org.snakeyaml</shadedPattern></relocation>
                <relocation><pattern>com.google.protobuf</pattern><shadedPattern>${shaded}.protobuf</shadedPattern></relocation>
                <relocation><pattern>picocli</pattern><shadedPattern>${shaded}.picocli</shadedPattern></relocation>
                <relocation><pattern>software.amazon</pattern><shadedPattern>${shaded}.software.amazon</shadedPattern></relocation>
                <relocation><pattern>tools.jackson</pattern><shadedPattern>${shaded}.tools.jackson</shadedPattern></relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>META-INF/*.properties</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/jandex.idx</exclude>
                    <exclude>META-INF/software.amazon.awssdk/**</exclude>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                    <exclude>META-INF/khlong/**</exclude>
                    <exclude>google/protobuf/**</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>OSGI-INF/**</exclude>
                    <!-- These would offer our copies to the user's own XML, security and Reactor code. -->
                    <exclude>META-INF/services/java*</exclude>
                    <exclude>META-INF/services/reactor.*</exclude>
                    <!-- Khlong only reads and writes certificates with Bouncy Castle, and validates no XML. -->
                    <exclude>%regex[org/bouncycastle/(pqc/crypto|pqc/legacy|oer|its|tsp|est|dvcs|eac|cmc|mime)/.*]</exclude>
                    <exclude>com/ctc/wstx/shaded/**</exclude>
                    <exclude>META-INF/services/com.ctc.*</exclude>
                    <exclude>META-INF/services/org.codehaus.*</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer">
                  <addHeader>false</addHeader>
                  <projectName>Khlong</projectName>
                  <organizationName>The Khlong authors</organizationName>
                  <inceptionYear>2026</inceptionYear>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE.md</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/FastDoubleParser-LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/KHLONG-LICENSE</resource>
                  <file>${project.basedir}/../../LICENSE</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Automatic-Module-Name>io.khlong</Automatic-Module-Name>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The tests run against the shaded jar, and nothing else of Khlong's. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
            <configuration>
              <classesDirectory>${project.build.directory}/${project.build.finalName}.jar</classesDirectory>
              <classpathDependencyScopeExclude>runtime</classpathDependencyScopeExclude>
              <useModulePath>false</useModulePath>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
