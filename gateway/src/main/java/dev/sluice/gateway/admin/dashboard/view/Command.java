package dev.sluice.gateway.admin.dashboard.view;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What a deployer can do to a service, each only after confirming it. {@code %s} is the revision or the pod. */
public enum Command {
    PAUSE(
            "Pause",
            "Pause the rollout?",
            "Traffic stays as it is until someone resumes. The canary is still judged, and can still be rolled back."),
    RESUME("Resume", "Resume the rollout?", "It goes on to its next step. A halted canary's evidence starts over."),
    PROMOTE(
            "Promote",
            "Promote the canary?",
            "Its trial ends now, whatever the evidence says. It gets its whole share as fast as its pods can carry it."),
    ABORT(
            "Abort",
            "Abort the rollout?",
            "Traffic goes back to where it was, and stays there until the template changes or someone retries."),
    RETRY(
            "Retry",
            "Follow the manifest again?",
            "The rollback or undo is lifted, and traffic moves toward what the manifest asks for."),
    UNDO(
            "Undo",
            "Send all traffic to %s?",
            "Traffic moves as fast as its pods can carry it, and stays until the template changes or someone retries. The manifest is left as it is."),
    SCALE(
            "Override scale",
            "Override the scale of %s?",
            "These bounds hold until someone lifts them. No revision is made, and the next one doesn't inherit them."),
    LIFT("Lift override", "Lift the override of %s?", "The revision gets the bounds of its own template back."),
    REPLACE("Replace", "Replace %s?", "It finishes its requests and stops. Another starts if one is still needed.");

    public final String label;
    public final String consequence;
    private final String question;

    Command(String label, String question, String consequence) {
        this.label = label;
        this.question = question;
        this.consequence = consequence;
    }

    public static Optional<Command> named(String key) {
        return Stream.of(values()).filter(command -> command.key().equals(key)).findAny();
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String question(String target) {
        return question.replace("%s", target);
    }

    public boolean steersRollout() {
        return this == PAUSE || this == RESUME || this == PROMOTE || this == ABORT || this == RETRY;
    }

    public boolean isDrastic() {
        return this == ABORT || this == UNDO || this == REPLACE;
    }
}
