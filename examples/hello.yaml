# ./sluice up examples/hello.yaml
#
# `image: process` runs `command` on this machine, with a free port in PORT. This app is written out in full, so it
# needs only a JDK and runs from any directory. Yours might be `command: [java, -jar, target/app.jar]`.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: hello
spec:
  template:
    spec:
      containers:
        - image: process
          env:
            - name: TARGET
              value: World
          command: [sh, -c]
          args:
            - |
              source=$(mktemp)
              cat >"$source" <<'JAVA'
              import com.sun.net.httpserver.HttpServer;
              import java.io.File;
              import java.net.InetSocketAddress;

              class Hello {
                  public static void main(String[] args) throws Exception {
                      new File(args[0]).delete(); // this source, which is compiled by now
                      System.setProperty("sun.net.httpserver.nodelay", "true");
                      byte[] greeting = ("Hello " + System.getenv("TARGET") + "!\n").getBytes();
                      int port = Integer.parseInt(System.getenv("PORT"));
                      var server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 1024);
                      server.createContext("/", exchange -> {
                          exchange.sendResponseHeaders(200, greeting.length);
                          exchange.getResponseBody().write(greeting);
                          exchange.close();
                      });
                      server.start();
                  }
              }
              JAVA
              exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC --source 17 "$source" "$source"
