package dev.sluice.gateway.admin.dashboard.view;

import dev.sluice.gateway.admin.dashboard.api.Refused;

/** What fills a window's main part: a template in src/main/jte, and its one parameter. */
public record Page(int status, String title, String template, Object model) {

    /** A page in place of the one that can't be shown. */
    public record Problem(String heading, String detail, boolean passing) {}

    public Page(String title, String template, Object model) {
        this(200, title, template, model);
    }

    public static Page of(Refused refusal) {
        String heading = switch (refusal.status()) {
            case 403 -> "Not yours to see";
            case 404 -> "Not found";
            default -> refusal.isOutage() ? "Can't load this right now" : "That didn't work";
        };
        return new Page(
                refusal.status(), heading, "problem", new Problem(heading, refusal.detail(), refusal.isOutage()));
    }
}
