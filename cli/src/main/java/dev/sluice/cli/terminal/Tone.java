package dev.sluice.cli.terminal;

/** What a piece of text means. Colour only ever repeats what the words say. */
public enum Tone {
    PLAIN(""),
    STRONG("1"),
    FAINT("2"),
    BAD("31"),
    GOOD("32"),
    WARY("33"),
    BUSY("36");

    private final String code;

    Tone(String code) {
        this.code = code;
    }

    String paint(String text) {
        return this == PLAIN || text.isEmpty() ? text : "\033[" + code + "m" + text + "\033[0m";
    }
}
