<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.limiter</groupId>
    <artifactId>limiter-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>limiter-examples</artifactId>
  <packaging>pom</packaging>
  <description>Small applications to copy.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <modules>
    <module>webxml</module>
    <module>embedded-jetty</module>
    <module>jaxrs</module>
    <module>fleet</module>
    <module>webhooks</module>
  </modules>
</project>
