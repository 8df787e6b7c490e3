<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.limiter</groupId>
    <artifactId>limiter-integration-tests</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>limiter-it-contract</artifactId>
  <description>The suite that every adapter passes.</description>

  <dependencies>
    <dependency>
      <groupId>dev.limiter</groupId>
      <artifactId>limiter-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>

  <properties>
    <!-- This is test code, though other modules import it as main code. -->
    <errorprone.flags>-Xplugin:ErrorProne -XepOpt:NullAway:UnannotatedSubPackages=dev.limiter.contract</errorprone.flags>
  </properties>
</project>
