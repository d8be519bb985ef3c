package dev.sluice.contract.access;

import dev.sluice.contract.Decision;
import dev.sluice.contract.pod.Fault;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds where a sentence of Sluice's goes on in words that may hold a secret: an app's log, or a runtime's complaint
 * about a manifest. It works on the text, since conditions and decisions are stored as sentences.
 */
@Decision
public final class Quotes {
    /** The first two are how every runtime words a container's fault, and the others are the API server's refusals. */
    private static final Pattern OPENING = Pattern.compile("(Container \\S+ exited[^:]*+"
            + "|Container \\S+ can't be started"
            + "|Pod \"\\S+\" is invalid"
            + "|violates PodSecurity \"\\S+\""
            + "|denied (?:the )?request):");

    private Quotes() {}

    public static Fault withheld(Fault fault) {
        return new Fault(fault.kind(), fault.reason(), withheld(fault.message()));
    }

    /** Nothing marks the end of a quote, so all that follows its opening goes. */
    public static String withheld(String sentence) {
        Matcher opening = OPENING.matcher(sentence);
        return opening.find() ? sentence.substring(0, opening.end(1)) + "." : sentence;
    }
}
