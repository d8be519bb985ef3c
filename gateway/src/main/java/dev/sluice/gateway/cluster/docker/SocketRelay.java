package dev.sluice.gateway.cluster.docker;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Offers the engine's socket under a second path, to this process's group. The engine's own is open only to root and to
 * a group whose number differs from machine to machine, which a Compose file can't know. With this beside it, on no
 * network, the gateway need not be root. It has as many connections as the gateway has threads that wait for one.
 */
public final class SocketRelay implements AutoCloseable {
    private final Path engine;
    private final Path offered;
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);

    SocketRelay(Path engine, Path offered) throws IOException {
        this.engine = engine;
        this.offered = offered;
        Files.deleteIfExists(offered);
        server.bind(UnixDomainSocketAddress.of(offered), 256);
        Files.setPosixFilePermissions(offered, PosixFilePermissions.fromString("rw-rw----"));
    }

    /** Takes the path of the engine's socket, and the path to offer. */
    public static void main(String[] paths) throws IOException {
        try (var relay = new SocketRelay(Path.of(paths[0]), Path.of(paths[1]))) {
            relay.serve();
        }
    }

    void serve() throws IOException {
        while (server.isOpen()) {
            SocketChannel caller = server.accept();
            try {
                SocketChannel callee = SocketChannel.open(UnixDomainSocketAddress.of(engine));
                new Thread(() -> copy(caller, callee), "to-engine").start();
                new Thread(() -> copy(callee, caller), "from-engine").start();
            } catch (IOException engineIsAway) {
                caller.close();
            }
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        Files.deleteIfExists(offered);
    }

    private static void copy(SocketChannel from, SocketChannel to) {
        try (from;
                to) {
            for (ByteBuffer buffer = ByteBuffer.allocate(16 << 10); from.read(buffer) >= 0; buffer.clear()) {
                // A blocking channel writes all that it is given.
                to.write(buffer.flip());
            }
        } catch (IOException hungUp) {
            // Both sides are closed, which is all that either needs to know.
        }
    }
}
