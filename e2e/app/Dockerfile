# The test app as an image, on any base that has Java and a shell.
ARG BASE
FROM $BASE
COPY target/test-app.jar /test-app.jar
USER 65532
ENTRYPOINT ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", "/test-app.jar"]
