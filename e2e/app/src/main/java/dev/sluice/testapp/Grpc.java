package dev.sluice.testapp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;

/**
 * Either end of one cleartext HTTP/2 connection, for unary gRPC calls with short messages. The JDK has neither. Headers
 * are sent as plain literals, and never decoded.
 */
final class Grpc {
    private static final byte[] PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(US_ASCII);
    private static final int DATA = 0;
    private static final int HEADERS = 1;
    private static final int RESET = 3;
    private static final int SETTINGS = 4;
    private static final int PING = 6;
    private static final int WINDOW_UPDATE = 8;
    private static final int END_STREAM = 1;
    private static final int ACK = 1;
    private static final int END_HEADERS = 4;
    private static final int MESSAGE_PREFIX = 5;

    private final Socket socket;
    private final DataInputStream in;
    private int nextStream = 1;

    private record Frame(int type, int flags, int stream, ByteBuffer payload) {
        boolean endsStream() {
            return type == RESET || (type <= HEADERS && (flags & END_STREAM) != 0);
        }
    }

    private Grpc(Socket socket) throws IOException {
        this.socket = socket;
        this.in = new DataInputStream(socket.getInputStream());
        socket.setTcpNoDelay(true);
    }

    /** Answers every call with this message. */
    static void serve(int port, String message) throws IOException {
        try (var server = new ServerSocket(port)) {
            while (!server.isClosed()) {
                var connection = new Grpc(server.accept());
                new Thread(() -> connection.answerAll(message)).start();
            }
        }
    }

    /** A connection that is never made again, so that a caller notices if it breaks. */
    static Grpc connect(String host) throws IOException {
        var connection = new Grpc(new Socket(host, 80));
        connection.socket.getOutputStream().write(PREFACE);
        connection.send(SETTINGS, 0, 0, new byte[0]);
        return connection;
    }

    /** The answer's message. Throws unless trailers follow it. */
    synchronized String call(String host) throws IOException {
        int stream = nextStream;
        nextStream += 2;
        byte[] head = headers(
                ":method POST",
                ":scheme http",
                ":authority " + host,
                ":path /test.Pods/Name",
                "content-type application/grpc",
                "te trailers");
        send(HEADERS, END_HEADERS, stream, head);
        send(DATA, END_STREAM, stream, message(""));
        var body = new ByteArrayOutputStream();
        Frame frame;
        do {
            frame = receive();
            if (frame.type() == DATA && frame.stream() == stream) {
                body.write(frame.payload().array());
            }
        } while (frame.stream() != stream || !frame.endsStream());
        if (frame.type() != HEADERS || body.size() < MESSAGE_PREFIX) {
            throw new IOException("The call failed, after " + body.size() + " bytes");
        }
        return body.toString(US_ASCII).substring(MESSAGE_PREFIX);
    }

    private void answerAll(String message) {
        try (socket) {
            in.skipNBytes(PREFACE.length);
            send(SETTINGS, 0, 0, new byte[0]);
            while (!socket.isClosed()) {
                Frame frame = receive();
                if (frame.endsStream() && frame.type() != RESET) {
                    send(HEADERS, END_HEADERS, frame.stream(), headers(":status 200", "content-type application/grpc"));
                    send(DATA, 0, frame.stream(), message(message));
                    send(HEADERS, END_HEADERS | END_STREAM, frame.stream(), headers("grpc-status 0"));
                }
            }
        } catch (IOException callerOrProbeLeft) {
            // The end of this connection, and of no other.
        }
    }

    /** Also gives the replies that the connection itself is owed. */
    private Frame receive() throws IOException {
        int lengthAndType = in.readInt();
        int length = lengthAndType >>> 8;
        var frame = new Frame(lengthAndType & 0xff, in.read(), in.readInt(), ByteBuffer.wrap(in.readNBytes(length)));
        if ((frame.type() == SETTINGS || frame.type() == PING) && frame.flags() != ACK) {
            send(frame.type(), ACK, 0, frame.type() == PING ? frame.payload().array() : new byte[0]);
        } else if (frame.type() == DATA && length > 0) {
            send(WINDOW_UPDATE, 0, 0, ByteBuffer.allocate(4).putInt(length).array());
        }
        return frame;
    }

    private void send(int type, int flags, int stream, byte[] payload) throws IOException {
        socket.getOutputStream()
                .write(ByteBuffer.allocate(9 + payload.length)
                        .putInt(payload.length << 8 | type)
                        .put((byte) flags)
                        .putInt(stream)
                        .put(payload)
                        .array());
    }

    private static byte[] headers(String... fields) {
        var block = new ByteArrayOutputStream();
        for (String field : fields) {
            block.write(0);
            for (String part : field.split(" ", 2)) {
                block.write(part.length());
                block.writeBytes(part.getBytes(US_ASCII));
            }
        }
        return block.toByteArray();
    }

    private static byte[] message(String text) {
        return ByteBuffer.allocate(MESSAGE_PREFIX + text.length())
                .put((byte) 0)
                .putInt(text.length())
                .put(text.getBytes(US_ASCII))
                .array();
    }
}
