package dev.sluice.activator.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.HttpUtil;
import java.util.List;

/** A client's bytes mean the same however they are cut into reads, and the same to the pod. */
public final class Http1RequestsFuzz {
    private Http1RequestsFuzz() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        Requests.Read whole = Requests.read(bytes, Integer.MAX_VALUE);
        Requests.Read inPieces = Requests.read(bytes, 1 + bytes.length % 7);

        assertThat(texts(inPieces)).as("in pieces").isEqualTo(texts(whole));
        assertThat(inPieces.refused()).as("refused in pieces").isEqualTo(whole.refused());
        for (Requests.Whole request : whole.requests()) {
            Requests.forward(request, request.body().isEmpty() && !HttpUtil.isTransferEncodingChunked(request.head()));
        }
    }

    private static List<String> texts(Requests.Read read) {
        return read.requests().stream().map(Requests.Whole::text).toList();
    }
}
