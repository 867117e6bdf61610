<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.merapi</groupId>
    <artifactId>merapi</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <!-- Not a module of the build: scripts/images writes a child of it for each program, beside that program's layers. -->
  <artifactId>merapi-images</artifactId>
  <packaging>pom</packaging>
  <description>The container image of one program</description>

  <build>
    <plugins>
      <plugin>
        <groupId>com.google.cloud.tools</groupId>
        <artifactId>jib-maven-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <from>
            <image>tar://${project.basedir}/../../base.tar</image>
            <platforms>
              <platform>
                <architecture>${architecture}</architecture>
                <os>linux</os>
              </platform>
            </platforms>
          </from>
          <to>
            <image>${registry}/${project.artifactId}:${tag}</image>
          </to>
          <extraDirectories>
            <paths>
              <path>${common.layer}</path>
              <path>${project.basedir}/libraries</path>
              <path>${project.basedir}/merapi</path>
            </paths>
            <permissions>
              <permission>
                <file>/bin/*</file>
                <mode>755</mode>
              </permission>
            </permissions>
          </extraDirectories>
          <container>
            <entrypoint>
              <word>java</word>
              <word>@/opt/merapi/jvm.options</word>
              <word>-classpath</word>
              <word>/opt/merapi/lib/*</word>
              <word>${program.main}</word>
            </entrypoint>
          </container>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
