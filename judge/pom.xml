<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.paceproof</groupId>
    <artifactId>paceproof</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>paceproof-judge</artifactId>
  <description>Statistics, gates and rule sets. It uses no file, clock or randomness, and each released version is frozen.</description>

  <dependencies>
    <dependency>
      <groupId>dev.paceproof</groupId>
      <artifactId>paceproof-evidence</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-statistics-distribution</artifactId>
      <version>1.2</version>
    </dependency>
    <dependency>
      <groupId>dev.paceproof</groupId>
      <artifactId>paceproof-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.hipparchus</groupId>
      <artifactId>hipparchus-stat</artifactId>
      <version>4.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
