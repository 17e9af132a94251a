package dev.pista.engine.source.script;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A comment that is written as a directive, rightly or not.
 *
 * @param name what follows the colon up to the first space; empty if a space comes first
 */
public record DirectiveLine(String name, String argument) {
    private static final Pattern FORM = Pattern.compile("--[ \\t]*pista:(\\S*)(.*)", Pattern.DOTALL);

    /** Reads one {@code --} comment. */
    public static Optional<DirectiveLine> of(String comment) {
        if (!comment.contains("pista:")) {
            return Optional.empty();
        }
        Matcher form = FORM.matcher(comment);
        return form.matches()
                ? Optional.of(new DirectiveLine(form.group(1), form.group(2).strip()))
                : Optional.empty();
    }

    public Optional<DirectiveKind> directive() {
        return DirectiveKind.named(name);
    }
}
