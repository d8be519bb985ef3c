package dev.sluice.rollout.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.rollout.input.Refusal;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A list's {@code limit} and {@code continue}. The token is the key of the last item, so it never expires and an item
 * that is there throughout is listed exactly once.
 */
record Paging(int limit, @Nullable String after) {
    private static final int USUAL = 500;
    private static final int MOST = 2_000;

    static Paging of(Call call) {
        return of(call.parameter("limit", "0"), call.parameter("continue", ""));
    }

    static Paging of(String limit, String token) {
        if (!limit.matches("\\d{1,9}")) {
            throw Refusal.badRequest("'limit' must be a whole number, not '" + limit + "'.");
        }
        int asked = Integer.parseInt(limit);
        try {
            return new Paging(
                    asked == 0 ? USUAL : Math.min(asked, MOST),
                    token.isEmpty() ? null : new String(Base64.getUrlDecoder().decode(token), UTF_8));
        } catch (IllegalArgumentException e) {
            throw strangeToken();
        }
    }

    /** For lists that are ordered by a number. */
    long afterNumber(long usual) {
        try {
            return after == null ? usual : Long.parseLong(after);
        } catch (NumberFormatException e) {
            throw strangeToken();
        }
    }

    /** {@code rest} is what follows {@link #after}. */
    <T> Views.Items page(String kind, Stream<T> rest, Function<T, Object> key, Function<T, Object> view) {
        List<T> found = rest.limit(limit + 1L).toList();
        String next = found.size() > limit
                ? Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(
                                key.apply(found.get(limit - 1)).toString().getBytes(UTF_8))
                : null;
        return Views.items(kind, found.stream().limit(limit).map(view).toList(), next);
    }

    private static Refusal strangeToken() {
        return Refusal.badRequest("'continue' must be the metadata.continue of this list's previous page.");
    }
}
