package dev.sluice.e2e.knative;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** A registry with no image, on the loopback address that the tests share with the test cluster's node. */
final class EmptyRegistry implements AutoCloseable {
    private static final String ANSWER = "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";

    private final ServerSocket server = new ServerSocket(0, 16, InetAddress.getLoopbackAddress());

    EmptyRegistry() throws IOException {
        new Thread(this::listen, "registry").start();
    }

    String address() {
        return "127.0.0.1:" + server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    /** A TLS greeting gets the same answer, by which containerd learns to use plain HTTP. */
    private void listen() {
        while (!server.isClosed()) {
            try (Socket node = server.accept()) {
                if (node.getInputStream().read(new byte[16_384]) > 0) {
                    node.getOutputStream().write(ANSWER.getBytes(UTF_8));
                }
            } catch (IOException closedOrCut) {
                // The node asks again.
            }
        }
    }
}
