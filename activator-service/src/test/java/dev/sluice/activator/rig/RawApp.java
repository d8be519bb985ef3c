package dev.sluice.activator.rig;

import dev.sluice.contract.route.Backend;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/** An app that follows a script on each connection, byte by byte, and then closes it. */
public final class RawApp implements AutoCloseable {
    public static final String OK = "HTTP/1.1 200 OK|Content-Length: 2||ok";

    /** What the app does with a connection. */
    public interface Script {
        void run(Wire connection) throws Exception;
    }

    private final ServerSocket server = Wire.io(() -> new ServerSocket(0, 500, InetAddress.getLoopbackAddress()));
    private final List<Wire> connections = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    RawApp(Script script) {
        threads.execute(() -> {
            while (!server.isClosed()) {
                try {
                    var connection = new Wire(server.accept());
                    connections.add(connection);
                    threads.execute(() -> follow(script, connection));
                } catch (IOException | RejectedExecutionException closed) {
                    return;
                }
            }
        });
    }

    /** Passes bytes on both ways, as the network between two activators does. */
    public static Script relayTo(int port) {
        return near -> {
            try (Wire far = Wire.to(port)) {
                var back = new Thread(() -> follow(
                        unused -> far.socket()
                                .getInputStream()
                                .transferTo(near.socket().getOutputStream()),
                        near));
                back.start();
                near.socket().getInputStream().transferTo(far.socket().getOutputStream());
            }
        };
    }

    public Backend.Endpoint pod() {
        return Revision.pod(server.getLocalPort());
    }

    public void dropConnections() {
        connections.forEach(Wire::close);
    }

    @Override
    public void close() {
        Wire.io(() -> {
            server.close();
            return null;
        });
        dropConnections();
        threads.shutdownNow();
    }

    private static void follow(Script script, Wire connection) {
        try (connection) {
            script.run(connection);
        } catch (Exception ended) {
            // Scripts end by their connections closing.
        }
    }
}
