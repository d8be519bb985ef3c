package dev.sluice.gateway.cluster.knative;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class DefaultsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                 | {'a':1}                                  | {'a':1}
            {'cpu':1}                          | {'cpu':'1'}                              | {'cpu':1}
            {'cpu':0}                          | {'cpu':'0'}                              | {'cpu':0}
            {'name':'','timeoutSeconds':0}     | {'name':'app','timeoutSeconds':300}      | {'name':'app','timeoutSeconds':300}
            {'list':[{'resources':{}}]}        | {'list':[{'name':'app'}]}                | {'list':[{'resources':{},'name':'app'}]}
            {}                                 | {'metadata':{'labels':{}},'traffic':[]}  | {}
            {}                                 | {'probe':{'tcpSocket':{}}}               | {'probe':{'tcpSocket':{}}}
            """)
    void defaultsAreAddedAndNothingWrittenIsChanged(String written, String complete, String expected) {
        assertThat(Defaults.added(json(written), json(complete))).isEqualTo(json(expected));
    }

    @Test
    void whatAGoClientAddsIsNoChange() {
        JsonNode stored = json("{'containers':[{'image':'a','probe':{'tcpSocket':{}}}]}");

        assertThat(
                        Defaults.differ(
                                stored,
                                json(
                                        "{'containers':[{'image':'a','name':'','resources':{},'probe':{'tcpSocket':{'port':0}}}]}")))
                .isFalse();
        assertThat(Defaults.differ(stored, json("{'containers':[{'image':'b','probe':{'tcpSocket':{}}}]}")))
                .isTrue();
        assertThat(Defaults.differ(stored, json("{'containers':[{'image':'a'},{'image':'a'}]}")))
                .isTrue();
    }

    private static JsonNode json(String text) {
        return Json.MAPPER.readTree(text.replace('\'', '"'));
    }
}
