package dev.sluice.activator.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import java.util.concurrent.ThreadLocalRandom;

/** W3C trace context. Sluice records no spans, so it passes trace headers on untouched and only starts missing ones. */
public final class Traces {
    public static final AsciiString TRACEPARENT = AsciiString.cached("traceparent");

    private static final byte[] DIGITS = "0123456789abcdef".getBytes(UTF_8);
    private static final byte[] TEMPLATE = ("00-" + "0".repeat(32) + "-" + "0".repeat(16) + "-00").getBytes(UTF_8);

    private Traces() {}

    public static void startIfMissing(HttpHeaders headers, double sampledShare) {
        if (headers.contains(TRACEPARENT)) {
            return;
        }
        var random = ThreadLocalRandom.current();
        byte[] value = TEMPLATE.clone();
        writeHex(value, 3, random.nextLong());
        writeHex(value, 19, random.nextLong());
        writeHex(value, 36, random.nextLong() | 1);
        if (random.nextDouble() < sampledShare) {
            value[value.length - 1] = '1';
        }
        headers.add(TRACEPARENT, new AsciiString(value, false));
    }

    private static void writeHex(byte[] into, int offset, long bits) {
        for (int i = 0; i < 16; i++) {
            into[offset + i] = DIGITS[(int) (bits >>> (4 * i)) & 15];
        }
    }
}
