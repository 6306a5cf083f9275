<?xml version="1.0" encoding="UTF-8"?>
<!-- Lets the consumer projects take what the main build has downloaded already. -->
<settings>
  <profiles>
    <profile>
      <id>main-build</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <repositories>
        <repository>
          <id>main-build</id>
          <url>@localRepositoryUrl@</url>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>main-build</id>
          <url>@localRepositoryUrl@</url>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
</settings>
