package dev.sluice.activator.client;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2Flags;
import io.netty.handler.codec.http2.Http2FrameTypes;

/**
 * A client's bytes on their way to the HTTP/2 codec. The codec says nothing of a frame or a block of headers until it
 * is whole, so this follows the frames' bounds to see one that never ends.
 */
final class Http2Input extends ChannelInboundHandlerAdapter {
    private static final int PREFACE_LENGTH =
            Http2CodecUtil.connectionPrefaceBuf().readableBytes();

    private int prefaceLeft = PREFACE_LENGTH;
    private int headerRead;
    private int payloadLeft;
    private byte type;
    private byte flags;
    // The preface is not over before the first frame is.
    private boolean moreDue = true;
    private long unfinishedSince = -1;
    private boolean discarding;

    /** How long sweeps have seen the same headers or control frame unfinished. Data has its stream's own limit. */
    long unfinishedFor(long now) {
        boolean inData = headerRead == Http2CodecUtil.FRAME_HEADER_LENGTH && type == Http2FrameTypes.DATA;
        if (!moreDue && (headerRead == 0 || inData)) {
            return 0;
        }
        if (unfinishedSince < 0) {
            unfinishedSince = now;
        }
        return now - unfinishedSince;
    }

    void discardFromNowOn() {
        discarding = true;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        if (discarding) {
            bytes.release();
        } else {
            follow(bytes);
            context.fireChannelRead(bytes);
        }
    }

    private void follow(ByteBuf bytes) {
        int preface = Math.min(prefaceLeft, bytes.readableBytes());
        prefaceLeft -= preface;
        int at = bytes.readerIndex() + preface;
        while (at < bytes.writerIndex()) {
            if (headerRead < Http2CodecUtil.FRAME_HEADER_LENGTH) {
                readHeader(bytes.getByte(at++));
            } else {
                int skipped = Math.min(payloadLeft, bytes.writerIndex() - at);
                payloadLeft -= skipped;
                at += skipped;
            }
            if (headerRead == Http2CodecUtil.FRAME_HEADER_LENGTH && payloadLeft == 0) {
                frameEnded();
            }
        }
    }

    /** RFC 9113, 4.1: three bytes of length, the type, the flags, and the stream. */
    private void readHeader(byte next) {
        switch (headerRead++) {
            case 0, 1, 2 -> payloadLeft = (payloadLeft << 8) | Byte.toUnsignedInt(next);
            case 3 -> type = next;
            case 4 -> flags = next;
            default -> {}
        }
    }

    private void frameEnded() {
        headerRead = 0;
        moreDue = (type == Http2FrameTypes.HEADERS || type == Http2FrameTypes.CONTINUATION)
                && (flags & Http2Flags.END_HEADERS) == 0;
        if (!moreDue) {
            unfinishedSince = -1;
        }
    }
}
