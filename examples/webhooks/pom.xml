<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.limiter</groupId>
    <artifactId>limiter-examples</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>limiter-example-webhooks</artifactId>
  <description>Pacing calls to a shop platform's API.</description>

  <dependencies>
    <dependency>
      <groupId>dev.limiter</groupId>
      <artifactId>limiter-core</artifactId>
    </dependency>
  </dependencies>
</project>
