<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.limiter</groupId>
    <artifactId>limiter-integration-tests</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>limiter-it-docs</artifactId>
  <description>Runs the examples in the docs, and generates their charts.</description>

  <dependencies>
    <dependency>
      <groupId>dev.limiter</groupId>
      <artifactId>limiter-micrometer</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.limiter</groupId>
      <artifactId>limiter-redis</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.limiter</groupId>
      <artifactId>limiter-core</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>dev.limiter</groupId>
      <artifactId>limiter-redis</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
