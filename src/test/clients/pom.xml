<?xml version="1.0" encoding="UTF-8"?>
<!-- Only a dependency list, which keeps Knox's jars apart from the gateway's. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.bobbin</groupId>
  <artifactId>outside-clients</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>org.apache.knox</groupId><artifactId>gateway-shell</artifactId><version>2.0.0</version></dependency>
  </dependencies>
</project>
