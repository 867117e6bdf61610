<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.merapi</groupId>
    <artifactId>merapi</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>merapi-engine</artifactId>
  <description>Every scheduling decision, free of I/O, clocks and threads</description>

  <properties>
    <!-- The simulation runs long enough for the optimising compiler. -->
    <argLine>-XX:+UseSerialGC</argLine>
  </properties>

  <profiles>
    <!-- scripts/test runs these tests ahead of the others. -->
    <profile>
      <id>already-tested</id>
      <activation>
        <property>
          <name>engineIsTested</name>
        </property>
      </activation>
      <properties>
        <maven.test.skip>true</maven.test.skip>
      </properties>
    </profile>
    <!-- Each planted fault loads the engine anew, and ends before that compiler has paid for itself. -->
    <profile>
      <id>planted-faults-apart</id>
      <activation>
        <property>
          <name>!test</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>default-test</id>
                <configuration>
                  <excludes>PlantedFaultTest</excludes>
                </configuration>
              </execution>
              <execution>
                <id>planted-faults</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <test>PlantedFaultTest</test>
                  <argLine>${cheap.jvm}</argLine>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
