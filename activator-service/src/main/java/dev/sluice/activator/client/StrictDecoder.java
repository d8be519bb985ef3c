package dev.sluice.activator.client;

import dev.sluice.activator.admission.Cause;
import dev.sluice.activator.admission.Refusal;
import dev.sluice.activator.http.Http1;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.netty.util.ByteProcessor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses every HTTP/1 request whose length two parsers could read differently (RFC 9112, 6.1 and 6.3). */
final class StrictDecoder extends HttpRequestDecoder {
    private boolean midRequest;

    StrictDecoder() {
        super(Http1.decoding());
    }

    /** Null if the request's framing is sound. */
    static @Nullable Refusal check(HttpObject message) {
        Throwable fault = message.decoderResult().cause();
        if (fault instanceof TooLongHttpLineException) {
            return Cause.URI_TOO_LONG.because("A line of the request is over " + Http1.LONGEST_LINE + " bytes.");
        }
        if (fault instanceof TooLongHttpHeaderException) {
            return Cause.HEADERS_TOO_LARGE.because("The headers are over " + Http1.LARGEST_HEADERS + " bytes.");
        }
        if (fault != null) {
            return Cause.BAD_REQUEST.because("The request is not valid HTTP, or its length is ambiguous.");
        }
        if (message instanceof HttpRequest head) {
            HttpVersion version = head.protocolVersion();
            boolean current = version.equals(HttpVersion.HTTP_1_1);
            if (!current && !version.equals(HttpVersion.HTTP_1_0)) {
                return Cause.BAD_REQUEST.because("The request is neither HTTP/1.1 nor HTTP/1.0.");
            }
            HttpHeaders headers = head.headers();
            if (headers.contains(HttpHeaderNames.TRANSFER_ENCODING)
                    && (!current || Http1.hasOddCoding(headers) || headers.contains(HttpHeaderNames.CONTENT_LENGTH))) {
                return Cause.BAD_REQUEST.because(
                        "Transfer-Encoding must be just 'chunked', in HTTP/1.1, and without Content-Length.");
            }
            // Netty gives this draft's handshake a body of eight bytes, which no header declares.
            if (headers.contains(HttpHeaderNames.SEC_WEBSOCKET_KEY1)) {
                return Cause.BAD_REQUEST.because("A WebSocket handshake must follow RFC 6455, not an earlier draft.");
            }
        }
        return null;
    }

    /** Some of a request has been read, and its end has not. */
    boolean isMidRequest() {
        return midRequest;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf bytes, List<Object> out) throws Exception {
        // A stray line break after a body begins no request.
        midRequest = midRequest || bytes.forEachByte(ByteProcessor.FIND_NON_CRLF) >= 0;
        super.decode(context, bytes, out);
        if (!out.isEmpty() && out.get(out.size() - 1) instanceof LastHttpContent) {
            midRequest = false;
        }
    }

    /** Netty would drop the length and go on. It is left for {@link #check} to find. */
    @Override
    protected void handleTransferEncodingChunkedWithContentLength(HttpMessage message) {}
}
