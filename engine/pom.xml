<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.paceproof</groupId>
    <artifactId>paceproof</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>paceproof-engine</artifactId>
  <description>Starts and stops engines, and captures their identity and telemetry.</description>

  <dependencies>
    <dependency>
      <groupId>dev.paceproof</groupId>
      <artifactId>paceproof-spec</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.paceproof</groupId>
      <artifactId>paceproof-dialects</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.cloud.tools</groupId>
      <artifactId>jib-core</artifactId>
      <version>0.28.1</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.paceproof</groupId>
      <artifactId>paceproof-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
