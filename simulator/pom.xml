<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>simulator</artifactId>
  <description>Runs the production decisions against modelled pods and traffic, in virtual time.</description>

  <properties>
    <start-class>dev.sluice.simulator.Comparison</start-class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>autoscaler-service</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>rollout-service</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
