<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.limiter</groupId>
    <artifactId>limiter-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>limiter-jetty</artifactId>
  <description>RateLimitHandler, for Jetty 12 without servlets.</description>

  <properties>
    <!-- Compiled against 12.0 and tested on 12.1, so that one jar serves both. -->
    <jetty.api.version>12.0.41</jetty.api.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.limiter</groupId>
      <artifactId>limiter-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty</groupId>
      <artifactId>jetty-server</artifactId>
      <version>${jetty.api.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <!-- Optional at run time: only roles come from it. -->
      <groupId>org.eclipse.jetty</groupId>
      <artifactId>jetty-security</artifactId>
      <version>${jetty.api.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
