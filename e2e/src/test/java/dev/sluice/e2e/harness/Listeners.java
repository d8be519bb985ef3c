package dev.sluice.e2e.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The TCP addresses on which a process listens, as Linux reports them. */
public final class Listeners {
    private static final String LISTENING = "0A";

    private Listeners() {}

    public static List<InetSocketAddress> of(long pid) throws IOException {
        Set<String> open = openFiles(pid);
        List<InetSocketAddress> found = new ArrayList<>();
        for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] columns = line.strip().split("\\s+");
                if (columns[3].equals(LISTENING) && open.contains("socket:[" + columns[9] + "]")) {
                    found.add(address(columns[1].split(":")));
                }
            }
        }
        return found;
    }

    private static Set<String> openFiles(long pid) throws IOException {
        Set<String> open = new HashSet<>();
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/" + pid + "/fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    open.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    // Listeners stay open.
                }
            }
        }
        return open;
    }

    private static InetSocketAddress address(String[] hex) throws IOException {
        ByteBuffer ip = ByteBuffer.allocate(hex[0].length() / 2).order(ByteOrder.nativeOrder());
        for (int i = 0; i < hex[0].length(); i += 8) {
            ip.putInt(Integer.parseUnsignedInt(hex[0], i, i + 8, 16));
        }
        return new InetSocketAddress(InetAddress.getByAddress(ip.array()), Integer.parseInt(hex[1], 16));
    }
}
