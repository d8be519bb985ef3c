package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * An app that answers with the microseconds from when it began to listen until the request's first byte. Both ends are
 * read from one clock. It starts up to 800 ms late, so that its starts fall everywhere in a prober's back-off.
 */
public final class Stopwatch {
    private static final int LATEST_START_MILLIS = 800;

    private Stopwatch() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(System.getenv("PORT")));
        loadSocketClasses();
        try (var server = new ServerSocket()) {
            Thread.sleep(ThreadLocalRandom.current().nextInt(LATEST_START_MILLIS));
            long listening = System.nanoTime();
            server.bind(address);
            while (true) {
                Socket connection = server.accept();
                new Thread(new Visit(connection, listening)).start();
            }
        }
    }

    /** So that the JVM's first use of a socket isn't charged to Sluice. */
    private static void loadSocketClasses() throws IOException {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var client = new Socket(server.getInetAddress(), server.getLocalPort())) {
            client.shutdownOutput();
            new Visit(server.accept(), 0).run();
        }
    }

    private record Visit(Socket connection, long listening) implements Runnable {
        @Override
        public void run() {
            try (connection) {
                var in = new BufferedReader(new InputStreamReader(connection.getInputStream(), US_ASCII));
                if (in.read() < 0) {
                    return; // a TCP probe
                }
                long micros = (System.nanoTime() - listening) / 1000;
                in.lines().takeWhile(line -> !line.isEmpty()).forEach(header -> {});
                connection
                        .getOutputStream()
                        .write(("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n" + micros + "\n").getBytes(US_ASCII));
            } catch (IOException e) {
                System.err.println("lost a caller: " + e);
            }
        }
    }
}
