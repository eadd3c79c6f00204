<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lru</groupId>
    <artifactId>lru-compatibility</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>minimal</artifactId>
  <description>An application with nothing but the starter.</description>

  <build>
    <plugins>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
        <version>${boot.version}</version>
        <executions>
          <execution>
            <phase>process-classes</phase>
            <goals>
              <goal>process-aot</goal>
            </goals>
            <configuration>
              <jvmArguments>-XX:TieredStopAtLevel=1 -Dlogging.level.root=warn -Dspring.main.banner-mode=off</jvmArguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
