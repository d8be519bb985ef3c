package dev.sluice.cli.local;

import dev.sluice.cli.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Every port of one run. All are chosen beforehand, so the services start together and restart where they were. */
public record Ports(int admin, int rollout, int autoscaler, int postgres, List<Activator> activators) {
    static final String LOOPBACK = "127.0.0.1";
    private static final int MOST_ACTIVATORS = 16;

    /** One activator's listeners. */
    public record Activator(int requests, int internal, int peer, int management) {}

    public static URI url(int port) {
        return URI.create("http://" + LOOPBACK + ":" + port);
    }

    static Ports choose(Options options) {
        if (options.activators < 1 || options.activators > MOST_ACTIVATORS) {
            throw new Failure("--activators must be from 1 to " + MOST_ACTIVATORS + ".");
        }
        var picker = new Picker();
        picker.reserve("--port", options.port);
        picker.reserve("--admin-port", options.adminPort);
        picker.reserve("--internal-port", options.internalPort);
        List<Activator> activators = new ArrayList<>();
        for (int i = 0; i < options.activators; i++) {
            activators.add(new Activator(
                    picker.following(options.port, i),
                    picker.following(options.internalPort, i),
                    picker.any(),
                    picker.any()));
        }
        return new Ports(picker.following(options.adminPort, 0), picker.any(), picker.any(), picker.any(), activators);
    }

    private static final class Picker {
        // Below the range that kernels use for outgoing connections, which could take a port before its service does.
        private static final int LOWEST = 20_000;
        private static final int HIGHEST = 30_000;
        private static final int LAST_PORT = 65_535;

        private final Map<Integer, String> given = new HashMap<>();

        void reserve(String option, int port) {
            if (port < 0 || port > LAST_PORT) {
                throw new Failure(option + " must be from 0 to " + LAST_PORT + ".");
            }
            if (port == 0) {
                return;
            }
            String other = given.put(port, option);
            if (other != null) {
                throw new Failure(other + " and " + option + " are both " + port + ". Give each its own port.");
            }
            try {
                tryOut(port);
            } catch (IOException e) {
                throw new Failure(
                        "can't listen on port %d: %s. Choose another with %s.".formatted(port, e.getMessage(), option),
                        e);
            }
        }

        int following(int reserved, int offset) {
            return reserved != 0 && (offset == 0 || take(reserved + offset)) ? reserved + offset : any();
        }

        int any() {
            return ThreadLocalRandom.current()
                    .ints(1000, LOWEST, HIGHEST)
                    .filter(this::take)
                    .findFirst()
                    .orElseThrow(() -> new Failure("found no free port from " + LOWEST + " to " + HIGHEST + "."));
        }

        private boolean take(int port) {
            if (port > LAST_PORT || given.putIfAbsent(port, "") != null) {
                return false;
            }
            try {
                tryOut(port);
                return true;
            } catch (IOException taken) {
                return false;
            }
        }

        private static void tryOut(int port) throws IOException {
            try (var socket = new ServerSocket()) {
                socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            }
        }
    }
}
