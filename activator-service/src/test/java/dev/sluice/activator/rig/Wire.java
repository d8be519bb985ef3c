package dev.sluice.activator.rig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http2.Http2FrameTypes;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** One end of a TCP connection, for saying exactly these bytes. In what is sent, {@code |} stands for CRLF. */
public final class Wire implements AutoCloseable {
    /** An HTTP/2 frame. Each char of the payload is a byte. */
    public record Frame(int type, int flags, int stream, String payload) {}

    private final Socket socket;
    private final InputStream in;

    Wire(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(40_000);
        socket.setTcpNoDelay(true);
        in = new BufferedInputStream(socket.getInputStream());
    }

    public static Wire to(int port) {
        return io(() -> new Wire(new Socket(InetAddress.getLoopbackAddress(), port)));
    }

    public static Wire over(Socket socket) {
        return io(() -> new Wire(socket));
    }

    public Wire send(String text) {
        return send(text.replace("|", "\r\n").getBytes(ISO_8859_1));
    }

    public Wire send(byte[] bytes) {
        return io(() -> {
            socket.getOutputStream().write(bytes);
            return this;
        });
    }

    /** Sends an HTTP/2 frame. Each char of the payload is a byte. */
    public Wire sendFrame(int type, int flags, int stream, String payload) {
        return send(ByteBuffer.allocate(9 + payload.length())
                .putInt(payload.length() << 8 | type)
                .put((byte) flags)
                .putInt(stream)
                .put(payload.getBytes(ISO_8859_1))
                .array());
    }

    /** Opens HTTP/2 as a client. */
    public Wire sendPreface(String settings) {
        return send("PRI * HTTP/2.0||SM||").sendFrame(Http2FrameTypes.SETTINGS, 0, 0, settings);
    }

    /** The next HTTP/2 frame of one of these types. */
    public Frame readFrame(int... types) {
        return io(() -> {
            var data = new DataInputStream(in);
            while (true) {
                int start = data.readInt();
                var frame = new Frame(
                        start & 0xff,
                        data.readUnsignedByte(),
                        data.readInt(),
                        new String(read(start >>> 8), ISO_8859_1));
                if (IntStream.of(types).anyMatch(type -> type == frame.type())) {
                    return frame;
                }
            }
        });
    }

    public byte[] read(int count) {
        return io(() -> in.readNBytes(count));
    }

    public String readUntil(String end) {
        return io(() -> {
            var text = new StringBuilder();
            while (!text.toString().endsWith(end)) {
                int next = in.read();
                if (next < 0) {
                    throw new IOException("Closed after: " + text);
                }
                text.append((char) next);
            }
            return text.toString();
        });
    }

    public String readHead() {
        return readUntil("\r\n\r\n");
    }

    /** A response with a length, or without a body. */
    public Reply readReply() {
        List<String> lines = readHead().strip().lines().toList();
        HttpHeaders headers = new DefaultHttpHeaders();
        lines.stream().skip(1).map(line -> line.split(": ", 2)).forEach(pair -> headers.add(pair[0], pair[1]));
        String body = new String(read(headers.getInt("content-length", 0)), UTF_8);
        return new Reply(Integer.parseInt(lines.get(0).split(" ")[1]), headers, body);
    }

    public String readToClose() {
        return io(() -> new String(in.readAllBytes(), ISO_8859_1));
    }

    public void reset() {
        io(() -> {
            socket.setSoLinger(true, 0);
            socket.close();
            return null;
        });
    }

    @Override
    public void close() {
        io(() -> {
            socket.close();
            return null;
        });
    }

    Socket socket() {
        return socket;
    }

    interface Io<T> {
        T run() throws IOException;
    }

    static <T> T io(Io<T> action) {
        try {
            return action.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
