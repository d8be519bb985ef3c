package dev.sluice.activator.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.CorruptedFrameException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PeerWireTest {
    private static final String REVISION = "'revision':{'service':{'namespace':'a','name':'b'},'name':'c','uid':'d'}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\0{",
                "\0null",
                "\0{'epoch':1}",
                "\1{" + REVISION + ",'epoch':1,'session':1,'wanted':1,'holdings':{'inFlight':{'p':null},'usable':[]}}",
                "\3{" + REVISION + ",'session':1}",
                "\5{}",
                "é{}"
            })
    void whatIsNotAWholeMessageIsRefused(String frame) {
        assertThatThrownBy(() -> PeerWire.decode(
                        Unpooled.wrappedBuffer(frame.replace('\'', '"').getBytes(UTF_8))))
                .isInstanceOf(CorruptedFrameException.class);
    }
}
