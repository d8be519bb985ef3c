package dev.sluice.activator.pod;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import org.jspecify.annotations.Nullable;

/** What the legs of both protocols share: a channel of their own, and a listener until the response is over. */
abstract class PodChannel extends ChannelInboundHandlerAdapter implements PodLeg {
    PodLeg.@Nullable Listener listener;
    private @Nullable Channel channel;

    @Override
    public final void handlerAdded(ChannelHandlerContext context) {
        channel = context.channel();
        // An app may answer and hang up in mid-upload. The failed write must not keep its answer from being read.
        channel.config().setAutoClose(false);
    }

    @Override
    public final void flush() {
        channel().flush();
    }

    @Override
    public final boolean isWritable() {
        return channel().isWritable();
    }

    @Override
    public final void setReading(boolean reading) {
        channel().config().setAutoRead(reading);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (listener != null) {
            listener.readComplete();
        }
    }

    @Override
    public final void channelWritabilityChanged(ChannelHandlerContext context) {
        if (listener != null) {
            listener.writabilityChanged();
        }
    }

    /** The socket in HTTP/1, and the stream in HTTP/2. */
    final Channel channel() {
        return requireNonNull(channel);
    }

    final void abortAsMalformed(PodLeg.Listener to) {
        abort();
        to.malformed();
    }
}
