package dev.sluice.gateway.cluster.kubernetes;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A stretch of network that a test can cut. */
final class Relay implements AutoCloseable {
    final AtomicInteger accepted = new AtomicInteger();

    private final ServerSocket server;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile boolean down;

    Relay(String address, String toHost, int toPort) throws IOException {
        server = new ServerSocket(0, 50, InetAddress.getByName(address));
        threads.execute(() -> {
            while (!server.isClosed()) {
                try {
                    connect(server.accept(), toHost, toPort);
                } catch (IOException e) {
                    // The relay has closed, or the far end isn't there.
                }
            }
        });
    }

    int port() {
        return server.getLocalPort();
    }

    void setDown(boolean now) {
        down = now;
        if (now) {
            cut();
        }
    }

    /** Ends the connections that are open, as the death of the far end would. */
    void cut() {
        Set.copyOf(sockets).forEach(this::drop);
    }

    @Override
    public void close() throws IOException {
        server.close();
        cut();
        threads.shutdown();
    }

    private void connect(Socket near, String host, int port) throws IOException {
        sockets.add(near);
        if (down) {
            drop(near);
            return;
        }
        try {
            var far = new Socket(host, port);
            sockets.add(far);
            near.setTcpNoDelay(true);
            far.setTcpNoDelay(true);
            accepted.incrementAndGet();
            threads.execute(() -> copy(near, far));
            threads.execute(() -> copy(far, near));
        } catch (IOException e) {
            drop(near);
            throw e;
        }
    }

    private void copy(Socket from, Socket to) {
        try {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException e) {
            // Either end has gone, and the other follows.
        }
        drop(from);
        drop(to);
    }

    private void drop(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            // It is closed all the same.
        }
    }
}
