package dev.sluice.contract.access;

import java.util.List;
import org.springframework.http.HttpHeaders;

/**
 * Who calls the public API, and what their token allows. The admin door tells the service that it passes a call to.
 *
 * @param namespaces their names, or {@link #EVERYWHERE}
 */
public record Grant(String name, Level role, List<String> namespaces) {
    public static final String HEADER = "Sluice-Caller";
    public static final String EVERYWHERE = "*";
    public static final Grant ADMIN = new Grant("admin", Level.DEPLOYER, List.of(EVERYWHERE));

    /** What a token may do in its namespaces. */
    public enum Level {
        /** Reads, but neither the values that an app is given nor what it prints. */
        VIEWER,
        /** Reads everything, and writes. */
        DEPLOYER
    }

    public Grant {
        namespaces = List.copyOf(namespaces);
    }

    /** Only for a call that carried the service token. One that names nobody is that token's own, and has no limits. */
    public static Grant of(HttpHeaders headers) {
        String header = headers.getFirst(HEADER);
        if (header == null) {
            return ADMIN;
        }
        List<String> words = List.of(header.split(" "));
        return new Grant(words.get(0), Level.valueOf(words.get(1)), words.subList(2, words.size()));
    }

    /** Replaces whatever the headers said of the caller. */
    public void writeTo(HttpHeaders headers) {
        headers.set(HEADER, name + " " + role + " " + String.join(" ", namespaces));
    }

    public boolean mayRead(String namespace) {
        return namespaces.contains(EVERYWHERE) || namespaces.contains(namespace);
    }

    public boolean mayDeploy(String namespace) {
        return role == Level.DEPLOYER && mayRead(namespace);
    }

    /** A deployer could run a pod that prints them, so hiding them from one would protect nothing. */
    public boolean seesSecrets() {
        return role == Level.DEPLOYER;
    }

    /** A sentence that may tell of a pod's fault, as this caller may read it. */
    public String shown(String sentence) {
        return seesSecrets() ? sentence : Quotes.withheld(sentence);
    }
}
