package dev.sluice.activator.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.sluice.activator.net.Sockets;
import dev.sluice.activator.slots.SlotMessage;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.CorruptedFrameException;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * The frames between activators: a length, then the content.
 *
 * <p>The accepting side sends a random challenge. The dialler answers with its id and a proof that it has the
 * activators' token; the token itself never travels, as a peer's old address may by now be an app's. Then come
 * messages, each a byte for its kind and JSON. An empty frame is a heartbeat, and is echoed.
 */
final class PeerWire {
    static final int HEARTBEAT_MILLIS = 500;
    static final int PROOF_BYTES = 32;

    private static final int SILENCE_MILLIS = 3000;
    private static final int LARGEST_FRAME = 1 << 20;
    private static final String ALGORITHM = "HmacSHA256";
    private static final List<Class<? extends SlotMessage>> KINDS = List.of(
            SlotMessage.Collect.class,
            SlotMessage.Sync.class,
            SlotMessage.Want.class,
            SlotMessage.Grant.class,
            SlotMessage.Release.class);
    private static final JsonMapper NO_NULLS = JsonMapper.builder()
            .changeDefaultNullHandling(usual -> JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
            .build();

    private final SecretKeySpec key;

    PeerWire(String token) {
        key = new SecretKeySpec(token.getBytes(UTF_8), ALGORITHM);
    }

    /** Only whole frames count as signs of life, so a stranger can't keep a connection by dripping bytes. */
    static void frame(Channel channel, ChannelHandler link) {
        channel.pipeline()
                .addLast(
                        new LengthFieldBasedFrameDecoder(LARGEST_FRAME, 0, 4, 0, 4),
                        new LengthFieldPrepender(4),
                        new ReadTimeoutHandler(SILENCE_MILLIS, MILLISECONDS),
                        link);
    }

    static void send(Channel channel, ByteBuf frame) {
        Sockets.write(channel, frame);
        channel.flush();
    }

    static ByteBuf encode(SlotMessage message) {
        return Unpooled.wrappedBuffer(
                new byte[] {(byte) KINDS.indexOf(message.getClass())},
                JsonMapper.shared().writeValueAsBytes(message));
    }

    /** A part that is missing would otherwise show only when the message has been half obeyed. */
    static SlotMessage decode(ByteBuf frame) {
        int kind = frame.readUnsignedByte();
        if (kind >= KINDS.size()) {
            throw new CorruptedFrameException("No message is of kind " + kind);
        }
        try {
            SlotMessage message = NO_NULLS.readValue(ByteBufUtil.getBytes(frame), KINDS.get(kind));
            if (message == null) {
                throw new CorruptedFrameException("The message is null");
            }
            return message;
        } catch (JacksonException e) {
            throw new CorruptedFrameException(e);
        }
    }

    byte[] proof(byte[] challenge, String from, String to) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            mac.update((from + "\n" + to + "\n").getBytes(UTF_8));
            return mac.doFinal(challenge);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has " + ALGORITHM, e);
        }
    }
}
