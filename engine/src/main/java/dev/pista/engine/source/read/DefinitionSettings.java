package dev.pista.engine.source.read;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code (name = value, flag, ...)} that most rare kinds are defined by. Each setting can be taken once. */
final class DefinitionSettings {
    private final Phrase list;
    private final Map<String, Phrase> values = new LinkedHashMap<>();

    DefinitionSettings(Phrase list) {
        this.list = list.copy();
        for (Phrase item : list.items()) {
            String name = item.identifier();
            if (!item.isEmpty()) {
                item.expect("=");
            }
            values.put(name, item);
        }
    }

    /** The value under any of a setting's names. */
    Optional<Phrase> take(String... names) {
        return Arrays.stream(names).map(values::remove).filter(Objects::nonNull).reduce((first, second) -> second);
    }

    Phrase require(String... names) {
        return take(names).orElseThrow(() -> list.error(names[0].toUpperCase(Locale.ROOT) + " must be given"));
    }

    @Nullable
    String text(String... names) {
        return take(names).map(Phrase::value).orElse(null);
    }

    /** A keyword, in upper case. */
    String word(String name, String byDefault, String... others) {
        Phrase value = take(name).orElse(null);
        String word = value == null ? byDefault : value.copy().value().toUpperCase(Locale.ROOT);
        if (value != null && !word.equals(byDefault) && !List.of(others).contains(word)) {
            throw value.error(name.toUpperCase(Locale.ROOT) + " cannot be " + word);
        }
        return word;
    }

    boolean flag(String name, boolean byDefault) {
        Phrase value = values.get(name);
        if (value != null && value.isEmpty()) {
            values.remove(name);
            return true;
        }
        return Set.of("TRUE", "ON", "1")
                .contains(word(name, byDefault ? "TRUE" : "FALSE", "TRUE", "ON", "1", "FALSE", "OFF", "0"));
    }

    /** Those that nobody has taken, in their order. */
    Map<String, Phrase> rest() {
        return values;
    }

    void expectAllTaken() {
        values.entrySet().stream().findFirst().ifPresent(setting -> {
            throw setting.getValue().error("unknown setting " + setting.getKey().toUpperCase(Locale.ROOT));
        });
    }
}
