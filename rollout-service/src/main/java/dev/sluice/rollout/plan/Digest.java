package dev.sluice.rollout.plan;

import org.springframework.util.DigestUtils;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** A fingerprint of part of a plan, the same in every run. */
public final class Digest {
    private static final JsonMapper CANONICAL = JsonMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    private Digest() {}

    public static String of(Object part) {
        return DigestUtils.md5DigestAsHex(CANONICAL.writeValueAsBytes(part));
    }
}
