package dev.sluice.cli.api;

import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An RFC 9457 error, in words. */
final class Problem {
    private Problem() {}

    static String explain(int status, String body) {
        String bare = "the API answered with status " + status;
        try {
            JsonNode problem = JsonMapper.shared().readTree(body);
            return problem.path("detail").asString(problem.path("title").asString(bare));
        } catch (JacksonException notOurs) {
            return bare;
        }
    }
}
