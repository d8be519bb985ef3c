package dev.sluice.activator.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.sluice.activator.http.Http2;
import dev.sluice.activator.net.Sockets;
import dev.sluice.activator.rig.MemorySocket;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2Flags;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2FrameTypes;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.handler.codec.http2.Http2StreamFrame;
import io.netty.util.ReferenceCountUtil;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * An HTTP/2 request is refused, or means the same to an HTTP/1 pod. The input is its headers, its body and its trailers,
 * with {@code ||} between them and {@code |} between fields, so that the effort goes into them and not into HPACK.
 */
public final class Http2RequestsFuzz {
    private Http2RequestsFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        try (var socket = new MemorySocket()) {
            List<Http2StreamFrame> frames = new ArrayList<>();
            socket.channel
                    .pipeline()
                    .addLast(
                            new Http2Input(),
                            Http2FrameCodecBuilder.forServer()
                                    .gracefulShutdownTimeoutMillis(0)
                                    .build(),
                            new Collector(frames));
            socket.receive(frames(new String(input, ISO_8859_1).split("\\|\\|", 3)), 11 + input.length % 50);
            forward(frames);
            frames.forEach(ReferenceCountUtil::release);
        }
    }

    private static void forward(List<Http2StreamFrame> frames) {
        if (frames.isEmpty() || !(frames.get(0) instanceof Http2HeadersFrame first)) {
            return;
        }
        HttpRequest head;
        List<HttpContent> parts;
        try {
            head = Http2.toRequest(first.headers());
            parts = frames.stream().skip(1).map(Http2::toContent).toList();
        } catch (IllegalArgumentException refused) {
            return;
        }
        if (first.isEndStream()) {
            Requests.forward(new Requests.Whole(head, "", EmptyHttpHeaders.INSTANCE), true);
        } else if (!parts.isEmpty() && parts.get(parts.size() - 1) instanceof LastHttpContent last) {
            String body = parts.stream()
                    .map(part -> part.content().toString(ISO_8859_1))
                    .collect(joining());
            Requests.forward(new Requests.Whole(head, body, last.trailingHeaders()), false);
        }
    }

    private static byte[] frames(String[] parts) {
        ByteBuf out = Unpooled.buffer().writeBytes(Http2CodecUtil.connectionPrefaceBuf());
        Http2CodecUtil.writeFrameHeader(out, 0, Http2FrameTypes.SETTINGS, new Http2Flags(), 0);
        for (int i = 0; i < parts.length; i++) {
            boolean body = i == 1;
            byte[] payload = body ? parts[i].getBytes(ISO_8859_1) : fields(parts[i]);
            var flags = new Http2Flags().endOfHeaders(!body).endOfStream(i == parts.length - 1);
            Http2CodecUtil.writeFrameHeader(
                    out, payload.length, body ? Http2FrameTypes.DATA : Http2FrameTypes.HEADERS, flags, 1);
            out.writeBytes(payload);
        }
        return ByteBufUtil.getBytes(out);
    }

    /** RFC 7541, 6.2.2: literals, each cut to the length that one byte can give. */
    private static byte[] fields(String text) {
        var block = new ByteArrayOutputStream();
        for (String field : text.split("\\|")) {
            block.write(0);
            for (String half : (field.contains("=") ? field : field + "=").split("=", 2)) {
                int length = Math.min(half.length(), 126);
                block.write(length);
                block.write(half.getBytes(ISO_8859_1), 0, length);
            }
        }
        return block.toByteArray();
    }

    private static final class Collector extends ChannelInboundHandlerAdapter {
        private final List<Http2StreamFrame> frames;

        Collector(List<Http2StreamFrame> frames) {
            this.frames = frames;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object frame) {
            if (frame instanceof Http2HeadersFrame || frame instanceof Http2DataFrame) {
                frames.add((Http2StreamFrame) frame);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            Sockets.closeAfter(cause, context.channel());
        }
    }
}
