package dev.sluice.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The id of every request that a pod began to work on. It is kept here, because the pods go away. */
public final class Journal implements AutoCloseable {
    private final Queue<String> ids = new ConcurrentLinkedQueue<>();
    private final ServerSocket server;

    public Journal(Platform platform) throws IOException {
        server = new ServerSocket(0, 1024, platform.thisMachine());
        new Thread(this::listen, "journal").start();
    }

    public String address() {
        return "tcp://" + server.getInetAddress().getHostAddress() + ":" + server.getLocalPort();
    }

    public List<String> ids() {
        return List.copyOf(ids);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void listen() {
        while (!server.isClosed()) {
            try (Socket pod = server.accept()) {
                ids.add(String.valueOf(
                        new BufferedReader(new InputStreamReader(pod.getInputStream(), UTF_8)).readLine()));
            } catch (IOException closedOrCut) {
                // A line that is cut off is missed when the ids are counted.
            }
        }
    }
}
