package dev.sluice.rollout.manifest;

import dev.sluice.rollout.input.Field;
import java.util.regex.Pattern;

/** Kubernetes' rules for names. */
final class Names {
    static final int LONGEST = 63;

    private static final Pattern DNS_1035 = Pattern.compile("[a-z]([-a-z0-9]{0,61}[a-z0-9])?");
    private static final Pattern DNS_1123 = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
    private static final Pattern SUBDOMAIN =
            Pattern.compile("(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");
    private static final String WORD = "[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?";
    private static final Pattern KEY = Pattern.compile("([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?" + WORD);
    private static final Pattern LABEL_VALUE = Pattern.compile("(" + WORD + ")?");

    private Names() {}

    /** For what becomes part of a host: services, revisions and tags. */
    static void checkHostLabel(Field name) {
        check(name, DNS_1035, "lower-case letters, digits and '-', beginning with a letter");
    }

    static void checkName(Field name) {
        check(name, DNS_1123, "lower-case letters, digits and '-'");
    }

    /** For the name of another object, if one is given. */
    static void checkReference(Field name) {
        name.refuseIf(
                !name.text().isEmpty() && !SUBDOMAIN.matcher(name.text()).matches(),
                "must be up to 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end of each part, not "
                        + name.quoted());
    }

    static void checkLabelValue(Field label) {
        check(label, LABEL_VALUE, "letters, digits, '-', '_' and '.'");
    }

    static void checkKey(Field entry) {
        entry.refuseIf(
                !KEY.matcher(entry.key()).matches(),
                "is not a valid key; use up to 63 letters, digits, '-', '_' and '.', after an optional 'example.com/'");
    }

    private static void check(Field name, Pattern pattern, String characters) {
        name.refuseIf(
                !pattern.matcher(name.text()).matches(),
                name.text().isEmpty()
                        ? "is required"
                        : "must be up to 63 " + characters + ", with a letter or digit at each end, not "
                                + name.quoted());
    }
}
