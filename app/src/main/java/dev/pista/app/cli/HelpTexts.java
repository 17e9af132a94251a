package dev.pista.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.workflow.project.ConfigKey;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** The texts in {@code help.properties}. */
final class HelpTexts {
    private final Properties texts = new Properties();

    private HelpTexts() {}

    /** For a run that shows no help, and need not read it. */
    static HelpTexts blank() {
        return new HelpTexts();
    }

    static HelpTexts load() {
        HelpTexts help = new HelpTexts();
        InputStream resource = requireNonNull(HelpTexts.class.getResourceAsStream("help.properties"));
        try (Reader reader = new InputStreamReader(resource, UTF_8)) {
            help.texts.load(reader);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return help;
    }

    boolean isBlank() {
        return texts.isEmpty();
    }

    String text(String key) {
        return texts.getProperty(key, "");
    }

    String option(String command, ConfigKey key) {
        String text = texts.getProperty(command + "." + key.key(), text(key.key()));
        if (text.isEmpty()) {
            return text;
        }
        if (key.type() == ConfigKey.Type.LIST && !key.choices().isEmpty()) {
            text += " Any of: " + String.join(", ", key.choices()) + ".";
        }
        return text + Variables.of(command, key).map(name -> " ($" + name + ")").orElse("");
    }

    String label(ConfigKey key) {
        String usual = switch (key.type()) {
            case PATH -> "FILE";
            case DURATION -> "TIME";
            case NUMBER -> "N";
            default -> "VALUE";
        };
        return texts.getProperty(key.key() + ".label", usual);
    }

    String[] examples(String command) {
        List<String> lines = new ArrayList<>(List.of("", "Examples:"));
        text(command + ".examples").lines().forEach(example -> lines.add("  " + example));
        if (texts.containsKey(command + ".exits")) {
            lines.addAll(List.of("", text(command + ".exits")));
        }
        return lines.toArray(String[]::new);
    }
}
