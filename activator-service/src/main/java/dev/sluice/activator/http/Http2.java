package dev.sluice.activator.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpScheme;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.DefaultHttp2WindowUpdateFrame;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2StreamFrame;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.util.AsciiString;
import java.time.Duration;
import java.util.Map;

/**
 * Translates between HTTP/2 frames and HTTP/1 objects. Netty's own translation parses the path as a URI, adds headers
 * and loses the difference between an empty body and none, which gRPC's trailers-only responses depend on.
 *
 * <p>Whatever could not be written as HTTP/1 throws {@link IllegalArgumentException}.
 */
public final class Http2 {
    /** An app that has not sent its settings by then is frozen, though its kernel accepts connections. */
    public static final Duration HANDSHAKE_LIMIT = Duration.ofMillis(1500);

    /** The streams' windows bound the memory. The connection's is wide, so that paused streams stall no others. */
    private static final int CONNECTION_WINDOW = 1 << 30;

    private Http2() {}

    public static void install(Channel socket, Http2FrameCodec codec, ChannelHandler streams, ChannelHandler last) {
        socket.pipeline()
                .addLast(
                        new FlushConsolidationHandler(
                                FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true),
                        codec,
                        new Http2MultiplexHandler(streams),
                        last);
    }

    public static void widenWindow(Channel socket) {
        var unused = socket.writeAndFlush(new DefaultHttp2WindowUpdateFrame(CONNECTION_WINDOW));
    }

    public static HttpRequest toRequest(Http2Headers from) {
        if (from.method() == null) {
            throw new IllegalArgumentException("it has no :method");
        }
        String path = from.path() == null ? "" : from.path().toString();
        var request = new DefaultHttpRequest(
                HttpVersion.HTTP_1_1, HttpMethod.valueOf(from.method().toString()), path);
        HttpHeaders headers = copy(from, request.headers());
        if (from.authority() != null) {
            headers.set(HttpHeaderNames.HOST, from.authority());
        }
        // RFC 9113, 8.2.3
        if (headers.contains(HttpHeaderNames.COOKIE)) {
            headers.set(HttpHeaderNames.COOKIE, String.join("; ", headers.getAll(HttpHeaderNames.COOKIE)));
        }
        return request;
    }

    public static HttpResponse toResponse(Http2Headers from) {
        if (from.status() == null) {
            throw new IllegalArgumentException("it has no :status");
        }
        var response = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.parseLine(from.status()));
        copy(from, response.headers());
        return response;
    }

    /** A frame that follows a message's head: data, or trailers. */
    public static HttpContent toContent(Http2StreamFrame frame) {
        if (frame instanceof Http2DataFrame data) {
            return data.isEndStream()
                    ? new DefaultLastHttpContent(data.content())
                    : new DefaultHttpContent(data.content());
        }
        var last = new DefaultLastHttpContent(Unpooled.EMPTY_BUFFER);
        copy(((Http2HeadersFrame) frame).headers(), last.trailingHeaders());
        return last;
    }

    public static Http2HeadersFrame toFrame(HttpRequest request, boolean last) {
        Http2Headers headers = new DefaultHttp2Headers(false)
                .method(request.method().asciiName())
                .scheme(HttpScheme.HTTP.name())
                .authority(request.headers().get(HttpHeaderNames.HOST))
                .path(request.uri());
        return new DefaultHttp2HeadersFrame(copy(request.headers(), headers), last);
    }

    public static Http2HeadersFrame toFrame(HttpResponse response, boolean last) {
        Http2Headers headers =
                new DefaultHttp2Headers(false).status(response.status().codeAsText());
        return new DefaultHttp2HeadersFrame(copy(response.headers(), headers), last);
    }

    public static ChannelFuture write(Channel stream, HttpContent content) {
        if (!(content instanceof LastHttpContent last)) {
            return stream.write(new DefaultHttp2DataFrame(content.content()));
        }
        if (last.trailingHeaders().isEmpty()) {
            return stream.write(new DefaultHttp2DataFrame(content.content(), true));
        }
        if (content.content().isReadable()) {
            var unused = stream.write(new DefaultHttp2DataFrame(content.content()));
        } else {
            content.release();
        }
        return stream.write(
                new DefaultHttp2HeadersFrame(copy(last.trailingHeaders(), new DefaultHttp2Headers(false)), true));
    }

    private static HttpHeaders copy(Http2Headers from, HttpHeaders to) {
        for (Map.Entry<CharSequence, CharSequence> header : from) {
            if (!Http2Headers.PseudoHeaderName.hasPseudoHeaderFormat(header.getKey())) {
                to.add(header.getKey(), header.getValue());
            }
        }
        return to;
    }

    private static Http2Headers copy(HttpHeaders from, Http2Headers to) {
        for (var headers = from.iteratorCharSequence(); headers.hasNext(); ) {
            Map.Entry<CharSequence, CharSequence> header = headers.next();
            AsciiString name = AsciiString.of(header.getKey()).toLowerCase();
            // An earlier try at an HTTP/1 pod may have left its framing.
            if (!name.equals(HttpHeaderNames.HOST) && !name.equals(HttpHeaderNames.TRANSFER_ENCODING)) {
                to.add(name, header.getValue());
            }
        }
        return to;
    }
}
