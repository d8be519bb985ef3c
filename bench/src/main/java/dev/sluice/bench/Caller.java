package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;

/** One connection that asks for the benchmarks' greeting. A real HTTP client would add more time than is measured. */
final class Caller implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 60_000;

    private final Socket socket = new Socket();
    private final byte[] request;
    private final byte[] answer = new byte[1024];

    Caller(String address, String host) throws IOException {
        URI uri = URI.create("//" + address);
        request = ("GET / HTTP/1.1\r\nHost: " + host + "\r\n\r\n").getBytes(US_ASCII);
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()), PATIENCE_MILLIS);
    }

    void call() throws IOException {
        socket.getOutputStream().write(request);
        int length = 0;
        do {
            int read = socket.getInputStream().read(answer, length, answer.length - length);
            if (read <= 0 || answer["HTTP/1.1 ".length()] != '2') {
                throw new IllegalStateException("No greeting: " + new String(answer, US_ASCII));
            }
            length += read;
        } while (answer[length - 1] != '!');
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
