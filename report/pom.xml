<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.paceproof</groupId>
    <artifactId>paceproof</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>paceproof-report</artifactId>
  <description>Terminal, Markdown and HTML views of a result.</description>

  <dependencies>
    <dependency>
      <groupId>dev.paceproof</groupId>
      <artifactId>paceproof-judge</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.j2html</groupId>
      <artifactId>j2html</artifactId>
      <version>1.6.0</version>
    </dependency>
  </dependencies>
</project>
