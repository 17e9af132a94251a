<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.pista</groupId>
  <artifactId>pista</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <name>Pista Workbench</name>

  <modules>
    <module>engine</module>
    <module>app</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <antlr.version>4.13.2</antlr.version>
    <!-- The major version that the tests run on: -Dpostgres=14 to 18. -->
    <postgres>18</postgres>
    <postgres.binaries>18.4.0</postgres.binaries>
    <!-- -Dtestcontainers runs the tests' server in Docker instead. -->
    <testcontainers>false</testcontainers>
    <matrix>false</matrix>
    <!-- Tests run in three JVMs, each with a server of its own, since many of them wait. They are too short to repay the optimising compiler. -->
    <forkCount>3</forkCount>
    <test.jvm>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms512m</test.jvm>
    <errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/target/generated-sources/.*</errorprone>
  </properties>

  <dependencyManagement>
    <dependencies>
      <!-- CEL and the diagram's layout both use it. This is the later of their two versions. -->
      <dependency>
        <groupId>com.google.guava</groupId>
        <artifactId>guava</artifactId>
        <version>33.7.2-jre</version>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.23.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>io.zonky.test.postgres</groupId>
        <artifactId>embedded-postgres-binaries-bom</artifactId>
        <version>${postgres.binaries}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-api</artifactId>
        <version>2.0.20</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-postgresql</artifactId>
      <version>2.0.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <compilerArgs>
            <!-- By default each string concatenation is linked on its first run, which slows every command. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <argLine>${test.jvm}</argLine>
          <systemPropertyVariables>
            <postgres>${postgres}</postgres>
            <matrix>${matrix}</matrix>
            <testcontainers>${testcontainers}</testcontainers>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- On unless -Dquick is given, as the launcher does when it only needs the jars. -->
    <profile>
      <id>static-checks</id>
      <activation><property><name>!quick</name></property></activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
              <compilerArgs combine.children="append">
                <arg>-Xlint:all,-processing,-serial,-classfile</arg>
                <arg>-Werror</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.pista -XepOpt:NullAway:UnannotatedSubPackages=dev.pista.engine.text.grammar</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <configuration>
              <java>
                <palantirJavaFormat><version>2.103.0</version></palantirJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <goals><goal>check</goal></goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Takes every migration case through the other modes, and every fault through every step, where the usual run takes a sample. -->
    <profile>
      <id>matrix</id>
      <properties><matrix>true</matrix></properties>
    </profile>
    <profile>
      <id>postgres-14</id>
      <activation><property><name>postgres</name><value>14</value></property></activation>
      <properties><postgres.binaries>14.20.0</postgres.binaries></properties>
    </profile>
    <profile>
      <id>postgres-15</id>
      <activation><property><name>postgres</name><value>15</value></property></activation>
      <properties><postgres.binaries>15.19.0</postgres.binaries></properties>
    </profile>
    <profile>
      <id>postgres-16</id>
      <activation><property><name>postgres</name><value>16</value></property></activation>
      <properties><postgres.binaries>16.15.0</postgres.binaries></properties>
    </profile>
    <profile>
      <id>postgres-17</id>
      <activation><property><name>postgres</name><value>17</value></property></activation>
      <properties><postgres.binaries>17.11.0</postgres.binaries></properties>
    </profile>
  </profiles>
</project>
