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

  <artifactId>merapi-architecture</artifactId>
  <description>The rules on which module may use which</description>

  <dependencies>
    <dependency>
      <groupId>io.merapi</groupId>
      <artifactId>merapi-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.merapi</groupId>
      <artifactId>merapi-device-plugin-vgpu</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.merapi</groupId>
      <artifactId>merapi-device-plugin-mig</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.merapi</groupId>
      <artifactId>merapi-dra-driver</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.merapi</groupId>
      <artifactId>merapi-topology-discovery</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.merapi</groupId>
      <artifactId>merapi-numa-agent</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.merapi</groupId>
      <artifactId>merapi-colocation-agent</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.merapi</groupId>
      <artifactId>merapi-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.merapi</groupId>
      <artifactId>merapi-harness</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
