package dev.sluice.activator.rig;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import org.slf4j.LoggerFactory;

/** A connection without a network. Closing it fails if a buffer has leaked, or the activator has logged a fault. */
public final class MemorySocket implements AutoCloseable {
    private static final ListAppender<ILoggingEvent> faults = new ListAppender<>();

    static {
        var root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        root.setLevel(Level.WARN);
        root.addAppender(faults);
        faults.start();
    }

    public final EmbeddedChannel channel = new EmbeddedChannel();
    private final UnpooledByteBufAllocator buffers = new UnpooledByteBufAllocator(false, true);

    public MemorySocket() {
        channel.config().setAllocator(buffers);
    }

    /** In reads of {@code piece} bytes, for as long as the connection is open. */
    public void receive(byte[] bytes, int piece) {
        for (int at = 0; at < bytes.length && channel.isOpen(); at += piece) {
            int length = Math.min(piece, bytes.length - at);
            channel.writeInbound(buffers.heapBuffer(length).writeBytes(bytes, at, length));
        }
    }

    /** What has been written since the last call. */
    public byte[] sent() {
        channel.flush();
        var sent = new ByteArrayOutputStream();
        for (ByteBuf part = channel.readOutbound(); part != null; part = channel.readOutbound()) {
            sent.writeBytes(ByteBufUtil.getBytes(part));
            part.release();
        }
        return sent.toByteArray();
    }

    @Override
    public void close() {
        channel.finishAndReleaseAll();
        assertThat(faults.list).as("faults in the log").isEmpty();
        assertThat(buffers.metric().usedHeapMemory() + buffers.metric().usedDirectMemory())
                .as("leaked bytes")
                .isZero();
    }
}
