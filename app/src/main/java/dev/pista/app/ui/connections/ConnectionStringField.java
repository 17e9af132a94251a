package dev.pista.app.ui.connections;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import javafx.scene.control.Skin;
import javafx.scene.control.TextField;
import javafx.scene.control.skin.TextFieldSkin;

/** A field for a connection string, which draws dots over the password in it, even while that is being typed. */
final class ConnectionStringField extends TextField {
    private static final List<Pattern> PASSWORDS = List.of(
            Pattern.compile("://[^/@:]*:(.*)@"),
            // Until an @ or a / follows, what stands after the colon may be a password as well as a port.
            Pattern.compile("://[^/@:]*:(?!\\d+[/?,])([^@]*)$"),
            Pattern.compile("password\\s*=\\s*('(?:\\\\.|[^'\\\\])*+'?|\\S*)"));

    static String masked(String text) {
        char[] shown = text.toCharArray();
        for (Pattern pattern : PASSWORDS) {
            pattern.matcher(text).results().forEach(match -> Arrays.fill(shown, match.start(1), match.end(1), '•'));
        }
        return new String(shown);
    }

    @Override
    protected Skin<?> createDefaultSkin() {
        return new TextFieldSkin(this) {
            @Override
            protected String maskText(String text) {
                return masked(text);
            }
        };
    }
}
