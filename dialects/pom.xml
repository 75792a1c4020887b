<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.paceproof</groupId>
    <artifactId>paceproof</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>paceproof-dialects</artifactId>
  <description>What each engine wants on the wire, behind one interface.</description>

  <dependencies>
    <dependency>
      <groupId>dev.paceproof</groupId>
      <artifactId>paceproof-evidence</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
