package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;

/** A step of the build: runs some commands against a blank API, so that the JVM can archive the classes they load. */
public final class Rehearsal {
    private static final byte[] BLANK = "{\"metadata\": {}, \"items\": []}".getBytes(UTF_8);

    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        HttpServer api =
                HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        api.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, BLANK.length);
                exchange.getResponseBody().write(BLANK);
            }
        });
        api.start();
        var environment =
                Map.of("SLUICE_URL", "http://127.0.0.1:" + api.getAddress().getPort(), "SLUICE_TOKEN", "none");
        var nowhere = new PrintWriter(Writer.nullWriter());
        for (String command : List.of("--help", "describe a", "get -o yaml", "rollout status a --timeout 0s -o json")) {
            Sluice.run(command.split(" "), environment, InputStream.nullInputStream(), nowhere, nowhere, null);
        }
        api.stop(0);
    }
}
