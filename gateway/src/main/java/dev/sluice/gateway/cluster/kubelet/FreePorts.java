package dev.sluice.gateway.cluster.kubelet;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Ports for pods that share the machine's network. */
public final class FreePorts {
    private FreePorts() {}

    /**
     * A port below the range that the kernel hands to outgoing connections. One of those could be taken before a slow
     * app listens, even by the probe that is looking for it.
     */
    public static int next(Set<Integer> promised) throws IOException {
        for (int attempt = 0; attempt < 100; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(12_000, 30_000);
            if (!promised.contains(port) && isFree(port)) {
                return port;
            }
        }
        throw new IOException("no free port from 12000 to 29999");
    }

    private static boolean isFree(int port) {
        try (var socket = new ServerSocket()) {
            socket.setReuseAddress(false);
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
