<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>test-app</artifactId>
  <description>The app that tests deploy. It needs only a JDK.</description>

  <properties>
    <start-class>dev.sluice.testapp.TestApp</start-class>
  </properties>
</project>
