package dev.sluice.activator.rig;

import io.netty.handler.codec.http.HttpHeaders;

/** A whole response. */
public record Reply(int status, HttpHeaders headers, String body) {
    public String error() {
        return headers.get("Sluice-Error");
    }
}
