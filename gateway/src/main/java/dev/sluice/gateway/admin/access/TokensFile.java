package dev.sluice.gateway.admin.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.contract.access.Grant;
import dev.sluice.contract.link.Links;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Reads the text of {@code sluice.access.file}. A complaint quotes none of it, since any word could be a token. */
final class TokensFile {
    private static final Set<String> FIELDS = Set.of("name", "role", "namespaces", "token", "sha256");
    private static final String NAME = "[A-Za-z0-9][A-Za-z0-9._@-]{0,62}";
    private static final String NAMESPACE = "\\*|[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";

    /** So many fit into the header that carries them. */
    private static final int MOST_NAMESPACES = 100;

    /** Says what is wrong with the file. */
    static final class Broken extends RuntimeException {
        Broken(String cause) {
            super(cause);
        }
    }

    private TokensFile() {}

    /** {@code reserved} are Sluice's own tokens, which stand for nobody else. */
    static List<Caller> read(String text, Collection<String> reserved) {
        Set<String> digests = reserved.stream().map(TokensFile::digest).collect(Collectors.toCollection(HashSet::new));
        List<Caller> callers = new ArrayList<>();
        for (Object entry : entries(text)) {
            try {
                Caller caller = caller(entry);
                if (!digests.add(caller.digest())) {
                    throw new Broken("its token is in use already");
                }
                callers.add(caller);
            } catch (Broken broken) {
                throw new Broken("tokens[" + callers.size() + "]: " + broken.getMessage());
            }
        }
        return callers;
    }

    static String digest(String token) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<?> entries(String text) {
        Object document = parse(text);
        if (document == null) {
            return List.of();
        }
        if (document instanceof Map<?, ?> fields && fields.keySet().equals(Set.of("tokens"))) {
            if (fields.get("tokens") == null) {
                return List.of();
            }
            if (fields.get("tokens") instanceof List<?> entries) {
                return entries;
            }
        }
        throw new Broken("it must have one field, the list 'tokens'");
    }

    private static @Nullable Object parse(String text) {
        var options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        try {
            return new Yaml(new SafeConstructor(options)).load(text);
        } catch (MarkedYAMLException e) {
            throw new Broken(
                    "it is not valid YAML at line " + (e.getProblemMark().getLine() + 1));
        } catch (RuntimeException e) {
            throw new Broken("it is not valid YAML");
        }
    }

    private static Caller caller(@Nullable Object entry) {
        if (!(entry instanceof Map<?, ?> fields)
                || !fields.keySet().stream().map(String::valueOf).allMatch(FIELDS::contains)) {
            throw new Broken("its fields must be name, role, namespaces, and token or sha256");
        }
        String name = text(fields.get("name"), NAME, "'name' must be 1 to 63 letters, digits or . _ @ -");
        if (name.equals(Grant.ADMIN.name())) {
            throw new Broken("the name 'admin' belongs to sluice.token.admin");
        }
        String role = text(fields.get("role"), "viewer|deployer", "'role' must be viewer or deployer");
        return new Caller(
                new Grant(name, Grant.Level.valueOf(role.toUpperCase(Locale.ROOT)), namespaces(fields)),
                digestIn(fields));
    }

    /** Never implied, so that a line that is lost can't open every namespace. */
    private static List<String> namespaces(Map<?, ?> fields) {
        String rule = "'namespaces' must list 1 to " + MOST_NAMESPACES + " names of namespaces, or be [\"*\"] for all";
        if (!(fields.get("namespaces") instanceof List<?> names) || names.isEmpty() || names.size() > MOST_NAMESPACES) {
            throw new Broken(rule);
        }
        return names.stream().map(name -> text(name, NAMESPACE, rule)).toList();
    }

    private static String digestIn(Map<?, ?> fields) {
        if (fields.containsKey("token") == fields.containsKey("sha256")) {
            throw new Broken("it needs either 'token' or 'sha256'");
        }
        if (fields.containsKey("token")) {
            return digest(text(
                    fields.get("token"),
                    "\\p{Graph}{" + Links.SHORTEST_TOKEN + ",}",
                    "'token' must be text of at least " + Links.SHORTEST_TOKEN + " ASCII characters, without spaces"));
        }
        return text(fields.get("sha256"), "\\p{XDigit}{64}", "'sha256' must be text of 64 hexadecimal digits")
                .toLowerCase(Locale.ROOT);
    }

    private static String text(@Nullable Object value, String pattern, String rule) {
        if (value instanceof String text && text.matches(pattern)) {
            return text;
        }
        throw new Broken(rule);
    }
}
