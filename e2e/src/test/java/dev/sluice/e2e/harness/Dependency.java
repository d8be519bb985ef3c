package dev.sluice.e2e.harness;

import java.io.IOException;
import java.net.ServerSocket;

/** Something that an app can't start without, such as its database. */
public final class Dependency implements AutoCloseable {
    private final ServerSocket server;

    public Dependency(Platform platform) throws IOException {
        server = new ServerSocket(0, 1024, platform.thisMachine());
    }

    public String address() {
        return "tcp://" + server.getInetAddress().getHostAddress() + ":" + server.getLocalPort();
    }

    public void goAway() throws IOException {
        server.close();
    }

    @Override
    public void close() throws IOException {
        goAway();
    }
}
