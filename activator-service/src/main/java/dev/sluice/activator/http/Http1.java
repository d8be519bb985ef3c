package dev.sluice.activator.http;

import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.util.AsciiString;
import java.util.List;

/** What HTTP/1 needs on both sides: size limits, and headers that end at the next hop. */
public final class Http1 {
    public static final int LONGEST_LINE = 16 << 10;
    public static final int LARGEST_HEADERS = 64 << 10;

    private static final int LARGEST_CHUNK = 64 << 10;
    private static final AsciiString KEEP_ALIVE = AsciiString.cached("keep-alive");
    private static final AsciiString[] HOP_BY_HOP = {
        HttpHeaderNames.CONNECTION,
        KEEP_ALIVE,
        AsciiString.cached("proxy-connection"),
        HttpHeaderNames.TRANSFER_ENCODING,
        HttpHeaderNames.UPGRADE
    };

    private Http1() {}

    public static HttpDecoderConfig decoding() {
        return new HttpDecoderConfig()
                .setMaxInitialLineLength(LONGEST_LINE)
                .setMaxHeaderSize(LARGEST_HEADERS)
                .setMaxChunkSize(LARGEST_CHUNK);
    }

    /** RFC 9110, 7.6.1. {@code Connection} can't name away the headers that frame and route the message. */
    public static void stripHopByHop(HttpHeaders headers) {
        String connection = headers.get(HttpHeaderNames.CONNECTION);
        if (connection != null) {
            for (String value : headers.getAll(HttpHeaderNames.CONNECTION)) {
                if (!KEEP_ALIVE.contentEqualsIgnoreCase(value)) {
                    stripNamed(headers, value);
                }
            }
        }
        for (AsciiString name : HOP_BY_HOP) {
            headers.remove(name);
        }
    }

    /** Has a transfer coding other than one plain {@code chunked}. */
    public static boolean hasOddCoding(HttpHeaders headers) {
        if (!headers.contains(HttpHeaderNames.TRANSFER_ENCODING)) {
            return false;
        }
        List<String> codings = headers.getAll(HttpHeaderNames.TRANSFER_ENCODING);
        return codings.size() > 1 || !HttpHeaderValues.CHUNKED.contentEqualsIgnoreCase(codings.get(0));
    }

    public static void offerUpgrade(HttpHeaders headers, String protocol) {
        headers.set(HttpHeaderNames.CONNECTION, "Upgrade").set(HttpHeaderNames.UPGRADE, protocol);
    }

    public static boolean neverHasBody(HttpResponse response) {
        int status = response.status().code();
        return status < 200 || status == 204 || status == 304;
    }

    private static void stripNamed(HttpHeaders headers, String names) {
        for (String token : names.split(",")) {
            String name = token.strip();
            if (!HttpHeaderNames.CONTENT_LENGTH.contentEqualsIgnoreCase(name)
                    && !HttpHeaderNames.HOST.contentEqualsIgnoreCase(name)) {
                headers.remove(name);
            }
        }
    }
}
