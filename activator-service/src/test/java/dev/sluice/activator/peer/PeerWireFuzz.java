package dev.sluice.activator.peer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.activator.rig.MemorySocket;
import dev.sluice.activator.slots.SlotMessage;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;

/** A stranger is never heard. A peer's frame is a whole message that can be sent on unchanged, or ends the link. */
public final class PeerWireFuzz {
    private static final PeerWire WIRE = new PeerWire("the token of the activators");

    private PeerWireFuzz() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        assertThat(heard(bytes, false)).isEmpty();
        assertThat(heard(framed(bytes), false)).isEmpty();
        for (SlotMessage message : heard(framed(bytes), true)) {
            assertThat(message).hasNoNullFieldsOrProperties();
            assertThat(message.revision().service()).hasNoNullFieldsOrProperties();
            assertThat(PeerWire.decode(PeerWire.encode(message))).isEqualTo(message);
        }
    }

    private static List<SlotMessage> heard(byte[] bytes, boolean greet) {
        List<SlotMessage> heard = new ArrayList<>();
        var listener = new Peers.Listener() {
            @Override
            public void received(String peer, SlotMessage message) {
                heard.add(message);
            }

            @Override
            public void linkRestored(String peer) {}
        };
        try (var socket = new MemorySocket()) {
            PeerWire.frame(socket.channel, new IncomingLink("a", WIRE, new HashMap<>(), listener));
            socket.channel.pipeline().fireChannelActive();
            byte[] hello = socket.sent();
            if (greet) {
                byte[] proof = WIRE.proof(Arrays.copyOfRange(hello, 4, hello.length), "b", "a");
                socket.receive(framed(ByteBufUtil.getBytes(Unpooled.wrappedBuffer(proof, new byte[] {'b'}))), 64);
                assertThat(socket.sent()).as("the welcome").hasSize(4);
            }
            socket.receive(bytes, 64);
        }
        return heard;
    }

    private static byte[] framed(byte[] content) {
        return ByteBuffer.allocate(4 + content.length)
                .putInt(content.length)
                .put(content)
                .array();
    }
}
